#include "suites/data_model_skip.hpp"

#include "oracles/program_oracle.hpp"

#include <format>
#include <ranges>
#include <set>

namespace shakedown {
namespace {

// These three patterns are those of harvest/suite_files/sd_test.h, of which every stored suite has a copy.
constexpr std::string_view data_model_skip_prefix = "a difference of type sizes", failed_case_prefix = "case ",
                           case_call_prefix = "sd_begin(\"";

std::set<std::string> find_failed_cases(const std::string& output) {
  std::set<std::string> case_ids;
  for (const auto range : output | std::views::split('\n'))
    if (const std::string_view line(range); line.starts_with(failed_case_prefix))
      case_ids.emplace(line.substr(0, line.find(':')).substr(failed_case_prefix.size()));
  return case_ids;
}

/// Removes the calls to all cases but `case_id` from the preprocessed test.
Suspect isolate_case(Suspect suspect, const std::string& case_id) {
  std::string& text = suspect.files[0].text;
  for (std::size_t offset = 0; (offset = text.find(case_call_prefix, offset)) != std::string::npos; ++offset)
    if (text.compare(offset + case_call_prefix.size(), case_id.size(), case_id) != 0)
      text.erase(offset, text.find(';', offset) - offset);
  return suspect;
}

} // namespace

TestResult verify_data_model_skip(CompilerRegistry& registry, const CompilerConfig& base_config,
                                  const TestAttempt& trial, TestResult result) {
  if (result.status != Status::skipped || !result.detail.starts_with(data_model_skip_prefix))
    return result;
  std::optional<Suspect> suspect = trial.suspect();
  if (!suspect)
    throw Error("the test fails, and cannot be preprocessed to check whether the target's type sizes are the cause");
  suspect->expected_status = -1; // a correct run may fail other checks
  // The test's flags may change the data model.
  CompilerConfig config =
      base_config.command_templates
          ? base_config.with_flags(suspect->flags)
          : probe_config(registry.checker.process_runner(), base_config.target, base_config.compiler + suspect->flags);
  config.runtime = base_config.runtime;

  // Returns whether the program has undefined behaviour on the target.
  const auto judge_program = [&](const Suspect& program) {
    const OracleResult oracle_result = ProgramOracle(registry, {.files = program.files})(config);
    if (is_failure(oracle_result.outcome.verdict)) {
      result.status = Status::failed;
      result.detail = std::format("{}; the target's type sizes do not explain the result",
                                  verdict_name(oracle_result.get_verdict()));
      result.log = excerpt(trial.get_output(), 20);
      result.suspect = program;
      result.suspect->verdict = oracle_result.outcome.verdict;
      result.suspect->detail = oracle_result.outcome.detail;
    } else if (oracle_result.outcome.verdict == Verdict::not_run &&
               !oracle_result.interpretation.has_undefined_behaviour) {
      result.status = Status::not_run;
      result.detail = "the test fails, and no reference result shows whether the target's type sizes are the cause: " +
                      oracle_result.outcome.detail;
    }
    return oracle_result.interpretation.has_undefined_behaviour;
  };
  // One case that overflows a narrower type must not hide a miscompile in another.
  if (judge_program(*suspect))
    for (const std::string& case_id : find_failed_cases(trial.get_output()))
      if (result.status != Status::failed)
        judge_program(isolate_case(*suspect, case_id));
  return result;
}

} // namespace shakedown
