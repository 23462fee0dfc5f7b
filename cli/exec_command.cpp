#include "cli/commands.hpp"
#include "cli/session.hpp"

#include <print>

namespace shakedown {

int exec(Session& session, const Options& options) {
  constexpr int no_result = 125;
  CompilerRegistry& registry = session.start(1);
  try {
    const Arguments own = session.use_devices(options.devices, options.device_tags);
    const std::vector<std::string>& names = options.targets.empty() ? own : options.targets;
    if (names.size() != 1)
      throw Error("name the binary's target with --target");
    Binary binary{registry.checker.process_runner().make_temp_directory(), {}};
    replace_file(binary.path(), read_file(options.files.at(0)), true);
    const Subject subject{.files = {},
                          .arguments = {options.files.begin() + 1, options.files.end()},
                          .input = options.input.empty() ? "" : read_file(options.input),
                          .run_seconds = options.time.empty() ? Subject{}.run_seconds : parse_duration(options.time)};
    const Outcome outcome = registry.checker.run({.target = registry.target(names[0])}, binary, subject);
    std::print("{}", outcome.seen.output);
    if (outcome.verdict == Verdict::pass)
      return outcome.seen.exit_status;
    session.log("shakedown: " + outcome.summary());
    return outcome.verdict == Verdict::not_run ? no_result : outcome.verdict == Verdict::run_hang ? 124 : 139;
  } catch (const Error& error) {
    session.log(std::string("shakedown: ") + error.what());
    return no_result;
  }
}

} // namespace shakedown
