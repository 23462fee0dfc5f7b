#include "cli/user_program.hpp"

#include "cli/session.hpp"
#include "engine/matrix.hpp"

#include <format>

#include <boost/algorithm/string/trim.hpp>

namespace shakedown {

Subject subject_of(const UserFiles& user, const Options& options) {
  Subject subject{.files = user.files, .input = options.input.empty() ? "" : read_file(options.input)};
  if (!options.run_timeout.empty())
    subject.run_seconds = parse_duration(options.run_timeout);
  for (const std::string& line : options.arguments)
    subject.arguments = subject.arguments + split_words(line);
  // The program runs in a scratch folder, where the user's files are not.
  std::error_code too_long;
  for (std::string& argument : subject.arguments)
    if (fs::is_regular_file(argument, too_long))
      argument = fs::absolute(argument);
  return subject;
}

std::vector<CompilerConfig> configs_for(CompilerRegistry& registry, const UserFiles& user,
                                        const std::vector<std::string>& targets,
                                        const std::vector<std::string>& lines) {
  std::vector<CompilerConfig> configs = build_matrix(registry, {{targets, lines}});
  for (CompilerConfig& config : configs)
    config = with_headers_for(select_language(config, user.files), user.files, user.directories);
  return configs;
}

std::optional<CompilerConfig> good_config(CompilerRegistry& registry, const UserFiles& user, const Options& options) {
  return options.good.empty() ? std::nullopt
                              : std::optional(configs_for(registry, user, options.targets, {options.good})[0]);
}

CompilerRegistry& start(Session& session, Options& options) {
  CompilerRegistry& registry =
      session.start(options.jobs, options.compile_timeout.empty() ? 0 : parse_duration(options.compile_timeout));
  const std::vector<std::string> with_devices = session.use_devices(options.devices, options.device_tags);
  options.targets = options.targets.empty() ? with_devices : options.targets;
  return registry;
}

std::string expectation(const OracleResult& oracle_result) {
  if (oracle_result.mismatch)
    return std::format("Results differ, and nothing proves that a compiler is at fault{}.\n{}",
                       oracle_result.interpretation.reason.empty()
                           ? ""
                           : ", since the interpreter could not be used: " + oracle_result.interpretation.reason,
                       boost::trim_right_copy(oracle_result.mismatch->format()));
  if (!oracle_result.expected)
    return "";
  return std::format("A correct run would have {}, according to {}.{}",
                     Outcome{.seen = oracle_result.expected.value()}.summary(), oracle_result.basis,
                     oracle_result.interpretation.execution
                         ? ""
                         : " The interpreter could not be used: " + oracle_result.interpretation.reason + ".");
}

} // namespace shakedown
