#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "generators/csmith.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <format>
#include <print>
#include <utility>

namespace shakedown {
namespace {

struct Row {
  std::shared_ptr<const Target> target;
  std::string compiler;
  std::string result{};
  bool works = false;
};

void examine(CompilerRegistry& registry, Row& row) {
  try {
    CompilerConfig config = probe_config(registry.checker.process_runner(), row.target, {row.compiler});
    registry.runtimes.attach(config);
    row.result = config.version;
    row.works = true;
  } catch (const Error& error) {
    row.result = error.what();
    row.result.resize(std::min(row.result.find('\n'), row.result.size()));
  }
}

} // namespace

int doctor(Session& session, const Options& options) {
  CompilerRegistry& registry = session.start(0);
  std::vector<Row> rows;
  for (const std::string& name : options.targets.empty() ? target_names() : options.targets) {
    const auto target = std::make_shared<const Target>(load_target(name));
    const std::vector<std::string> gccs = installed_compilers(*target, Family::gcc),
                                   clangs = installed_compilers(*target, Family::clang);
    for (const std::string& compiler : gccs.empty() ? std::vector<std::string>{target->compiler} : gccs)
      rows.push_back({target, compiler});
    // Clang links with the target's own binutils.
    for (const std::string& compiler : clangs)
      if (target->is_host() || (compiler == clangs.back() && !gccs.empty() && target->has_clang))
        rows.push_back({target, compiler});
  }
  session.with_threads([&] { tbb::parallel_for_each(rows, [&](Row& row) { examine(registry, row); }); });

  const Target* current = nullptr;
  for (const Row& row : rows) {
    if (std::exchange(current, row.target.get()) != row.target.get())
      std::print("{} ({}), {}\n", current->name, current->triple,
                 current->runner.empty() ? "run natively" : "run by " + join_words(current->runner));
    std::print("  {:<8}{:<32} {}\n", row.works ? "ok" : "MISSING", row.compiler, row.result);
  }
  const auto tool = [](bool found, const char* name, const char* use, const char* packages) {
    std::print("  {:<8}{:<32} {}{}\n", found ? "ok" : "MISSING", name, use,
               found ? "" : std::format(". Run: apt-get install {}", packages));
  };
  std::print("tools\n");
  tool(!installed_compilers(*rows[0].target, Family::clang).empty(), "clang", "a second opinion, and sanitizers",
       "clang-" SHAKEDOWN_CLANG_RELEASE " libclang-rt-" SHAKEDOWN_CLANG_RELEASE "-dev");
  tool(find_program("valgrind").has_value(), "valgrind", "to watch volatile accesses and count instructions",
       "valgrind");
  tool(find_program("time").has_value(), "time", "for a compiler's peak memory", "time");
  tool(find_program("ssh").has_value(), "ssh", "for boards that run Linux", "openssh-client");
  tool(find_program("gdb-multiarch").has_value(), "gdb-multiarch", "for boards behind a debug probe", "gdb-multiarch");
  tool(csmith_include_directory().has_value(), "csmith", "for --generator csmith", "csmith libcsmith-dev");
  return std::ranges::count(rows, true, &Row::works) > 0 ? nothing_wrong : could_not;
}

} // namespace shakedown
