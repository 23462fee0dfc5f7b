#include "cli/output.hpp"
#include "cli/session.hpp"
#include "cli/user_program.hpp"
#include "findings/repro.hpp"

#include <nlohmann/json.hpp>
#include <tbb/parallel_for.h>

#include <format>
#include <print>
#include <set>

namespace shakedown {

int check(Session& session, const Options& typed) {
  Options options = typed;
  const UserFiles user = load_user_files(options.files, true);
  const Subject subject = subject_of(user, options);
  const fs::path directory = options.out.empty() && options.json ? "shakedown-check" : options.out;
  CompilerRegistry& registry = start(session, options);
  Summary summary{.cases = 1};
  std::vector<std::string> notes;
  std::set<std::string> program_faults;
  session.with_threads([&] {
    ProgramOracle judge(registry, subject, good_config(registry, user, options), options.retries);
    judge.log = session.get_logger();
    const std::vector<CompilerConfig> configs = configs_for(registry, user, options.targets, options.configs);
    session.require_devices_used(configs);
    std::vector<OracleResult> oracle_results(configs.size());
    tbb::parallel_for(std::size_t{0}, configs.size(), [&](std::size_t at) { oracle_results[at] = judge(configs[at]); });
    for (std::size_t at = 0; at < configs.size(); ++at) {
      const CompilerConfig& config = configs[at];
      const OracleResult& oracle_result = oracle_results[at];
      const Outcome& outcome = oracle_result.outcome;
      const bool judged = outcome.verdict != Verdict::not_run;
      summary.tallies[config.label()] = {judged ? 1U : 0U, judged ? 0U : 1U, judged ? "" : outcome.detail};
      ++(judged ? summary.checks : summary.not_run);
      const std::string note = !judged ? outcome.detail : expectation(oracle_result);
      if (!note.empty() && std::ranges::count(notes, note) == 0)
        notes.push_back(note);
      if (oracle_result.interpretation.has_undefined_behaviour)
        program_faults.insert(outcome.detail);
      const bool has_failed = is_failure(outcome.verdict);
      const std::string result = oracle_result.mismatch || outcome.detail.empty() ? outcome.describe() : outcome.detail;
      if (!options.json)
        std::print("{:<15} {}{}\n", verdict_name(oracle_result.get_verdict()), config.label(),
                   has_failed && !oracle_result.failing_reference ? ": " + result : "");
      if (!has_failed)
        continue;
      const Fault fault = make_fault(config, subject, oracle_result, options.retries);
      Finding& finding = summary.findings.emplace_back(
          make_finding({.reduction = {.fault = fault,
                                      .basis = oracle_result.basis,
                                      .reference = oracle_result.reference,
                                      .mismatch = oracle_result.mismatch},
                        .found_with = config.name,
                        .origin = std::format("This is `{}`, not reduced.", user.files[0].name)}));
      finding.signature =
          std::format("{}: {}", fault.config.label(), oracle_result.mismatch ? outcome.describe() : outcome.summary());
      finding.id = std::format("{:08x}", hash_bytes(finding.signature, hash_bytes(user.files[0].text)) >> 32);
      finding.hits = 1;
      if (!directory.empty())
        write_directory(directory / finding.id, finding.files);
    }
  });
  for (const std::string& note : notes)
    options.json ? session.log(note) : std::print("{}\n", note);
  if (options.json) {
    nlohmann::json object = summary_json(summary, directory);
    object["program_faults"] = program_faults;
    print_json(object);
  }
  return summary.not_run > 0 ? could_not : status_of(summary);
}

} // namespace shakedown
