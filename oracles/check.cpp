#include "oracles/check.hpp"

#include "oracles/diagnostics.hpp"
#include "oracles/trap_instruction.hpp"
#include "program/program.hpp"
#include "support/c_library.hpp"
#include "targets/pool.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <csignal>
#include <format>
#include <regex>

namespace shakedown {
namespace {

bool is_freestanding(const CompilerConfig& config, Linkage linkage) {
  return linkage != Linkage::none && (linkage != Linkage::hosted || !config.target->has_libc) &&
         config.runtime->freestanding;
}

/// Clang loads itself twice if it is to link as well, which takes longer than compiling a small file. So where no flag
/// can matter to the linker, and no wrapper can add one, GCC's driver links instead.
bool links_apart(const CompilerConfig& config, const Subject& subject) {
  return config.family == Family::clang && config.target->is_host() && is_freestanding(config, subject.linkage) &&
         config.compiler.size() == 1 && fs::path(config.compiler[0]).filename().string().starts_with("clang") &&
         subject.files.size() == 1 && subject.objects.empty() &&
         std::ranges::all_of(flag_groups(config.flags),
                             [](const Arguments& group) {
                               return starts_with_any(group[0], {"-O", "-march=", "-mllvm", "-std=", "-I", "-i", "-D"});
                             }) &&
         find_program(config.target->compiler);
}

std::vector<std::string> expand_command_template(const CompilerConfig& config, const Arguments& pattern,
                                                 const std::vector<std::string>& sources, Arguments objects) {
  std::erase_if(objects, [](const std::string& word) { return !word.ends_with(".o") && !word.ends_with(".c"); });
  const std::map<std::string, std::vector<std::string>> lists{
      {"{flags}", config.flags}, {"{sources}", sources}, {"{objects}", objects}};
  Arguments words = config.compiler;
  for (const std::string& word : pattern)
    words =
        words + (lists.contains(word) ? lists.at(word)
                                      : std::vector<std::string>{boost::replace_all_copy(word, "{output}", "a.out")});
  return words;
}

} // namespace

Outcome judge_run(const CompilerConfig& config, bool is_emulated, ProcessResult finished) {
  using End = ProcessResult::End;
  Outcome outcome{.seen = {std::move(finished.out), finished.code},
                  .errors = std::move(finished.err),
                  .run_seconds = finished.cpu_seconds};
  const auto fail = [&](Verdict verdict, std::string detail, SkipReason skip_reason = SkipReason::other) {
    outcome.verdict = verdict;
    outcome.skip_reason = skip_reason;
    outcome.detail = std::move(detail);
    return std::move(outcome);
  };
  if (config.uses_sanitizer())
    for (const char* report : {"runtime error: ", "SUMMARY: "})
      if (const std::size_t at = outcome.errors.find(report); at != std::string::npos) {
        static const std::regex noise(R"(SUMMARY: |runtime error: |\S*/shakedown-\w+/\d+/)");
        const std::size_t start = outcome.errors.rfind('\n', at) + 1;
        const std::string line =
            outcome.errors.substr(start, std::min<std::size_t>(outcome.errors.find('\n', at) - start, 400));
        return fail(Verdict::not_run, "a sanitizer reports " + std::regex_replace(line, noise, ""),
                    SkipReason::sanitizer_report);
      }
  if (is_emulated && finished.end == End::signalled && outcome.errors.find("qemu") != std::string::npos)
    for (const char* report :
         {"Assertion `", "assertion failed", "code should not be reached", "tcg fatal error", "QEMU internal"})
      if (outcome.errors.find(report) != std::string::npos)
        return fail(Verdict::not_run, "the emulator itself crashed: " + excerpt(outcome.errors, 1));
  switch (finished.end) {
  case End::exited: return outcome;
  case End::timed_out: return fail(Verdict::run_hang, "it does not finish");
  case End::flooded: outcome.seen.output.resize(1000); return fail(Verdict::wrong_code, "it floods its output");
  case End::not_started: return fail(Verdict::not_run, outcome.errors);
  case End::signalled: break;
  }
  if (finished.code == SIGABRT) {
    outcome.seen.exit_status = abort_status;
    return outcome;
  }
  if (finished.code == SIGKILL || finished.code == SIGTERM)
    return fail(Verdict::not_run, "the program was killed by " + signal_name(finished.code));
  if (finished.code == SIGILL && is_emulated)
    return fail(Verdict::not_run, "an illegal instruction, which that CPU may lack", SkipReason::illegal_instruction);
  return fail(Verdict::run_crash, signal_name(finished.code));
}

bool is_header(const fs::path& name) {
  return name.extension().string().starts_with(".h") || name.extension() == ".inc";
}

bool mentions(const std::vector<SourceFile>& files, std::string_view text) {
  return std::ranges::any_of(files, [&](const SourceFile& file) { return file.text.find(text) != std::string::npos; });
}

bool includes_own_headers(const std::vector<SourceFile>& files) {
  return mentions(files, "include \"") || mentions(files, "include\"");
}

std::vector<SourceFile> headers_for(const CompilerConfig& config, const std::vector<SourceFile>& files) {
  std::vector<SourceFile> headers =
      mentions(files, "include") ? standard_headers(*config.target) : std::vector<SourceFile>();
  std::erase_if(
      headers, [&](const SourceFile& header) { return std::ranges::count(files, header.name, &SourceFile::name) > 0; });
  return headers;
}

Arguments build_command(const CompilerConfig& config, const Subject& subject, const std::vector<std::string>& names) {
  const Linkage linkage = subject.linkage;
  std::vector<std::string> sources = subject.objects, objects;
  for (const std::string& name : names)
    if (!is_header(name))
      sources.push_back(name.starts_with('-') ? "./" + name : name);
  if (linkage == Linkage::harness || linkage == Linkage::selector)
    objects = linkage == Linkage::harness ? config.runtime->harness : config.runtime->selector;
  const bool freestanding = is_freestanding(config, linkage);
  if (freestanding)
    objects = objects + config.runtime->library;
  if (config.command_templates)
    return expand_command_template(
        config, linkage == Linkage::none ? config.command_templates->compile : config.command_templates->build, sources,
        objects);
  Arguments words = config.command() + sources + objects;
  if (linkage == Linkage::none)
    return words + Arguments{"-c"};
  if (!freestanding &&
      (!config.target->runner.empty() || config.target->devices || mentions(subject.files, watch_mark)))
    words.emplace_back("-static");
  // Such code does not link into the position-independent program that most distributions make by default.
  else if (!freestanding && has_flag(config.flags, FlagProperty::not_position_independent))
    words.emplace_back("-no-pie");
  return words + (freestanding ? std::vector<std::string>{} : config.libraries() + Arguments{"-lm"}) +
         Arguments{"-o", "a.out"};
}

double Checker::compile_limit(const Subject& subject) const {
  std::size_t bytes = 0;
  for (const SourceFile& file : subject.files)
    bytes += file.text.size();
  return compile_timeout_ > 0 ? compile_timeout_ : 10 + static_cast<double>(bytes) / 4000;
}

Binary Checker::build(const CompilerConfig& config, const Subject& subject) {
  TempDirectory directory = process_runner_.make_temp_directory();
  std::vector<std::string> names;
  for (const SourceFile& file : subject.files) {
    write_file(directory / file.name, file.text);
    names.push_back(file.name);
  }
  for (const SourceFile& header : headers_for(config, subject.files))
    write_file(directory / header.name, header.text);
  // On a bare machine the input is written into the linked image, so one link serves every rerun.
  if (config.target->memory && (subject.linkage == Linkage::harness || subject.linkage == Linkage::selector))
    write_file(directory / names[0], subject.files[0].text + input_space(subject.input.size()));
  const auto run = [&](Arguments words) {
    ProcessResult finished = process_runner_.run(
        {.words = std::move(words),
         .directory = directory.path(),
         .seconds = subject.compile_seconds > 0 ? subject.compile_seconds : compile_limit(subject)});
    compile_seconds_ += finished.cpu_seconds;
    return judge_compiler(finished);
  };
  const bool apart = links_apart(config, subject);
  Arguments words =
      apart ? build_command(config, {.files = {}, .linkage = Linkage::none}, names) + Arguments{"-o", "only.o"}
            : build_command(config, subject, names);
  if (!subject.warnings && !config.command_templates)
    words.emplace_back("-w");
  if (config.family == Family::clang)
    words.emplace_back("-fno-crash-diagnostics");
  Outcome outcome = run(std::move(words));
  if (apart && outcome.verdict == Verdict::pass) {
    CompilerConfig linker = config.with_flags({});
    linker.compiler = config.target->own_command();
    if (Outcome linked = run(build_command(linker, subject, {"only.o"})); linked.verdict != Verdict::pass)
      outcome = std::move(linked);
  }
  Binary binary{std::move(directory), std::move(outcome), mentions(subject.files, watch_mark)};
  if (binary.outcome.verdict == Verdict::pass && subject.linkage != Linkage::none && !fs::exists(binary.path()))
    binary.outcome = {.verdict = Verdict::not_run, .detail = "the compiler succeeded, but wrote no binary"};
  // Compilers may call any function of the C library, as when they turn a loop into `wcslen`.
  if (const std::string symbol = find_undefined_symbol(binary.outcome);
      !symbol.empty() && is_freestanding(config, subject.linkage) && is_in_c_or_math_library(symbol))
    binary.outcome = {.verdict = Verdict::not_run,
                      .detail = std::format("the program calls {}, which the freestanding runtime lacks", symbol),
                      .skip_reason = SkipReason::missing_library_function};
  // A full disk can surface as any failure at all.
  if (is_failure(binary.outcome.verdict) && process_runner_.is_disk_full())
    binary.outcome = {.verdict = Verdict::not_run, .detail = "the scratch disk is full"};
  return binary;
}

Outcome Checker::run(const CompilerConfig& config, const Binary& binary, const Subject& subject,
                     const std::optional<Expected>& expected) {
  if (binary.is_watched && (!config.target->is_host() || !find_program("valgrind")))
    return {.verdict = Verdict::not_run,
            .detail = "volatile accesses can be watched only on the host, with Valgrind installed"};
  if (binary.is_watched && binary.is_stripped())
    return {.verdict = Verdict::not_run, .detail = "volatile accesses cannot be watched without symbols; leave out -s"};
  if (binary.is_watched)
    write_file(binary.directory / watch_script, runtime_files().at(watch_script));
  const Target& target = *config.target;
  const Arguments runner = binary.is_watched ? Arguments{"sh", watch_script} : config.runner();
  const Command command{.words = runner + Arguments{binary.path()} + subject.arguments,
                        .directory = subject.directory.empty() ? binary.directory.path() : subject.directory,
                        .input = subject.input,
                        .seconds = subject.run_seconds * (target.memory ? 3 : 1) + (binary.is_watched ? 10 : 0),
                        .limit_memory = !config.uses_sanitizer(),
                        .symbolize = subject.symbolize,
                        .merges_errors = subject.merges_errors};
  const auto locally = [&] { return run_locally(process_runner_, target, command); };
  std::function<bool(const ProcessResult&)> is_hoped_for;
  if (const std::optional<Expected>& hope = expected ? expected : subject.hope)
    is_hoped_for = [&](const ProcessResult& result) {
      return result.end == ProcessResult::End::exited && result.code == hope->exit_status &&
             (expected ? result.out == hope->output : result.out.starts_with(hope->output));
    };
  ProcessResult finished =
      !target.devices || binary.is_watched
          ? locally()
          : target.devices->run(
                {read_file(binary.path()), subject.arguments, subject.input, subject.run_seconds}, is_hoped_for,
                runner.empty() && !target.is_host() ? nullptr : std::function<ProcessResult()>(locally));
  run_seconds_ += finished.cpu_seconds;
  Outcome outcome = judge_run(config, !runner.empty() || target.devices, std::move(finished));
  outcome.compile_seconds = binary.outcome.compile_seconds;
  if (outcome.skip_reason == SkipReason::illegal_instruction && !target.devices &&
      is_trap(process_runner_, target, command)) {
    outcome.verdict = Verdict::run_crash;
    outcome.detail = signal_name(SIGILL);
  }
  if (outcome.verdict == Verdict::pass && expected && !is_same_run(outcome.seen, *expected))
    outcome.verdict = Verdict::wrong_code;
  return outcome;
}

Outcome Checker::check(const CompilerConfig& config, const Subject& subject, const std::optional<Expected>& expected) {
  const Binary binary = build(config, subject);
  if (binary.outcome.verdict != Verdict::pass || subject.linkage == Linkage::none)
    return binary.outcome;
  return run(config, binary, subject, expected);
}

} // namespace shakedown
