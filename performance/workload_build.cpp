#include "performance/workload_build.hpp"

#include "findings/user_files.hpp"
#include "generators/random_source.hpp"
#include "oracles/diagnostics.hpp"
#include "targets/simavr.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <format>

namespace shakedown {
namespace {

constexpr double max_seconds = 1200; ///< for one build or run

} // namespace

std::string BenchmarkHarness::object(const std::string& key, const SourceFile& source, const Arguments& flags) {
  const std::scoped_lock lock(mutex_);
  auto known = objects_.find(key);
  if (known == objects_.end()) {
    // One compiler for both configs, so that only the workloads differ.
    const std::vector<CompilerConfig> reference_compilers = registry.reference_compilers(config, false);
    const CompilerConfig& neutral =
        reference_compilers.empty() || reference_compilers[0].target->name != config.target->name
            ? config
            : reference_compilers[0];
    known =
        objects_
            .emplace(key, registry.checker.build(as_c_driver(neutral.with_flags(language_flags(config.flags) + flags)),
                                                 {.files = {source}, .linkage = Linkage::none}))
            .first;
  }
  if (known->second.outcome.verdict != Verdict::pass)
    throw Error(std::format("cannot build the benchmark's {} for {}:\n{}", source.name, config.label(),
                            excerpt(known->second.outcome.errors)));
  return objects_of(known->second).at(0);
}

std::string BenchmarkHarness::driver(bool is_plain) {
  const Target& target = *config.target;
  const Arguments flags =
      target.runtime_flags + (target.has_libc ? Arguments{"-fPIE", "-DSD_HOSTED"} : std::vector<std::string>{}) +
      Arguments{"-std=gnu11", std::format("-DSD_STACK={}", target.memory ? target.memory->stack() * 3 / 4 : 64 << 10)};
  return object(is_plain ? "plain" : "full", {"driver.c", std::string(runtime_files().at("driver.c"))},
                flags + Arguments(is_plain ? 1 : 0, "-DSD_PLAIN"));
}

std::string BenchmarkHarness::padding(std::uint64_t layout) {
  RandomSource random_source(seed_, layout);
  const std::uint64_t code = 64 * random_source.below(64) + 16 * (layout % 4) + 4 * random_source.below(4),
                      data = 16 * random_source.below(256), zeros = 16 * random_source.below(256);
  return object(std::to_string(layout),
                {"padding.s", config.target->memory
                                  ? ""
                                  : std::format(".section .note.GNU-stack,\"\",%progbits\n.text\n.balign 64\n.skip "
                                                "{}\n.data\n.skip {}\n.bss\n.skip {}\n",
                                                code + 4, data + 16, zeros + 16)},
                {});
}

WorkloadBuild::WorkloadBuild(BenchmarkHarness& harness, const Workload& workload)
    : harness_(harness), checker_(harness.registry.checker), workload_(workload),
      config_(workload.files.empty()   ? harness.config
              : is_cpp(workload.files) ? as_cpp_driver(harness.config)
                                       : as_c_driver(harness.config)) {
  if (!workload.directory.empty() && !workload.files.empty())
    config_ = with_headers_for(config_, workload.files, {workload.directory});
}

ProcessResult WorkloadBuild::shell(const std::string& command, const fs::path& directory,
                                   const std::vector<std::string>& output, const Arguments& prefix,
                                   std::optional<std::uint64_t> layout) {
  std::string line = command;
  for (const auto& [mark, words] : std::map<std::string, std::vector<std::string>>{
           {"{cc}", config_.compiler},
           {"{cxx}", as_cpp_driver(config_).compiler},
           {"{flags}", config_.target_flags + config_.flags},
           {"{source}", {workload_.directory}},
           {"{output}", output},
           {"{layout}", layout ? std::vector<std::string>{harness_.padding(*layout)} : std::vector<std::string>{}}})
    boost::replace_all(line, mark, join_words(words));
  return checker_.process_runner().run({.words = prefix + Arguments{"sh", "-c", line},
                                        .directory = directory,
                                        .seconds = max_seconds,
                                        .limit_memory = false,
                                        .is_users = true});
}

WorkloadBuild::Compilation WorkloadBuild::compile() {
  // A child of ours would count our own memory as its peak.
  const std::vector<std::string> timed = find_program("time")
                                             ? std::vector<std::string>{"time", "-q", "-f", "%M", "-o", "peak"}
                                             : std::vector<std::string>{};
  CompilerConfig wrapped = config_;
  wrapped.compiler = timed + config_.compiler;
  Binary built =
      workload_.kind == Workload::Kind::commands
          ? Binary{checker_.process_runner().make_temp_directory(), {}}
          : checker_.build(wrapped,
                           {.files = workload_.files, .linkage = Linkage::none, .compile_seconds = max_seconds});
  if (workload_.kind == Workload::Kind::commands)
    built.outcome = judge_compiler(shell(workload_.build, built.directory.path(), {built.path()}, timed));
  Compilation compilation{built.outcome, fs::exists(built.directory / "peak")
                                             ? 1024 * std::strtod(read_file(built.directory / "peak").c_str(), nullptr)
                                             : 0};
  if (!compiled_)
    compiled_ = std::move(built);
  return compilation;
}

Binary WorkloadBuild::link(std::uint64_t layout, bool is_counted) {
  const Binary& compiled = compiled_.value();
  if (workload_.kind != Workload::Kind::commands) {
    const std::vector<std::string> driver(workload_.kind == Workload::Kind::driven ? 1 : 0,
                                          workload_.kind == Workload::Kind::driven ? harness_.driver(is_counted) : "");
    return checker_.build(is_counted ? counting(config_).value() : config_,
                          {.files = {},
                           .compile_seconds = max_seconds,
                           .objects = Arguments{harness_.padding(layout)} + objects_of(compiled) + driver});
  }
  Binary binary{checker_.process_runner().make_temp_directory(), {}};
  std::error_code missing;
  if (workload_.link.empty())
    fs::copy_file(compiled.path(), binary.path(), missing);
  else
    binary.outcome = judge_compiler(shell(workload_.link, compiled.directory.path(), {binary.path()}, {}, layout));
  if (binary.outcome.verdict == Verdict::pass && !fs::exists(binary.path()))
    binary.outcome = {.verdict = Verdict::not_run, .detail = "its commands succeeded, but did not write {output}"};
  return binary;
}

Outcome WorkloadBuild::run(const Binary& binary, const Arguments& arguments, bool is_counted) {
  const CompilerConfig config = is_counted ? counting(config_).value() : config_;
  if (binary.outcome.verdict != Verdict::pass)
    return binary.outcome;
  if (workload_.kind != Workload::Kind::commands) {
    const bool is_driven = workload_.kind == Workload::Kind::driven;
    return checker_.run(config, binary,
                        {.files = {},
                         .arguments = arguments,
                         .run_seconds = is_driven ? 10 : max_seconds,
                         .hope = is_driven ? std::optional(Expected{"ok\n"}) : std::nullopt});
  }
  const std::vector<std::string> json = workload_.is_google_benchmark
                                            ? Arguments{"--benchmark_format=json", "--benchmark_min_time=0.01"}
                                            : std::vector<std::string>{};
  return judge_run(config, !config.runner().empty(),
                   shell(workload_.run, binary.directory.path(),
                         disable_simavr_gdb_server(config.runner()) + Arguments{binary.path()} + json));
}

double WorkloadBuild::code_bytes(const Binary& binary, bool in_objects) {
  return total(read_costs(checker_.process_runner(), *config_.target, binary.directory.path(), "size",
                          in_objects ? objects_of(compiled_.value()) : std::vector<std::string>{binary.path()}));
}

std::uint64_t WorkloadBuild::hash(const Binary& binary) {
  const ProcessResult stripped =
      checker_.process_runner().run({.words = {config_.target->tool("objcopy"), "-S", "-R", ".comment", "-R",
                                               ".note.gnu.build-id", "a.out", "stripped"},
                                     .directory = binary.directory.path()});
  return hash_bytes(read_file(stripped.succeeded() ? binary.directory / "stripped" : binary.path()));
}

} // namespace shakedown
