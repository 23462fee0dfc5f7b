// How many C programs the interpreter can run, and whether it ever disagrees with the real binary.
//
// usage: import-survey 'gcc-12 -O0 -I/usr/include/csmith' FILE.c...
// Prints a line for each program that is declined or wrong, then the counts. Exits 1 if any is wrong.

#include "oracles/program_oracle.hpp"
#include "program/printer.hpp"

#include <print>

using namespace shakedown;

int main(int argc, char** argv) try {
  const Arguments arguments(argv + 1, argv + argc);
  if (arguments.size() < 2)
    throw Error("usage: import-survey CONFIG FILE.c...");
  ProcessRunner process_runner;
  Checker checker(process_runner);
  const CompilerConfig config =
      probe_config(process_runner, std::make_shared<const Target>(load_target("host")), split_words(arguments[0]));
  std::map<std::string, int> counts{{"agrees", 0}, {"declined", 0}, {"wrong", 0}};
  for (const fs::path path : std::span(arguments).subspan(1)) {
    const Subject subject{.files = {{path.filename(), read_file(path)}}, .run_seconds = 1};
    const CompilerConfig local =
        config.with_flags(config.flags + Arguments{"-iquote", fs::absolute(path).parent_path()});
    const Outcome real = checker.check(local, subject);
    std::string result = "does not build or end", detail = real.summary();
    if (real.verdict == Verdict::pass) {
      const InterpretationResult interpretation = read_subject(checker, local, subject);
      result = !interpretation.execution                             ? "declined"
               : expected_of(*interpretation.execution) == real.seen ? "agrees"
                                                                     : "wrong";
      if (result == "agrees") {
        const Subject printed{.files = {{"printed.c", print(*interpretation.program).text}}};
        if (const Outcome again = checker.check(config, printed, real.seen); again.verdict != Verdict::pass) {
          ++counts["of those that agree, not the same once printed"];
          std::print("printed\t{}\t{}\n", path.filename().string(), again.summary());
        }
      }
      if (result == "agrees" && interpretation.execution->tolerated)
        ++counts["of those that agree, with undefined behaviour that the interpreter goes on past"];
      detail = interpretation.execution ? Outcome{.seen = expected_of(*interpretation.execution)}.summary()
                                        : interpretation.reason;
    }
    if (++counts[result]; result != "agrees")
      std::print("{}\t{}\t{}\n", result, path.filename().string(), detail);
  }
  for (const auto& [result, count] : counts)
    std::print("{}: {}\n", result, count);
  return counts["wrong"] > 0 ? 1 : 0;
} catch (const std::exception& error) {
  std::print(stderr, "{}\n", error.what());
  return 2;
}
