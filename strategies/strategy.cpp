#include "strategies/strategy.hpp"

#include <algorithm>
#include <format>

namespace shakedown {

void WorkUnitResult::count(const Variant& variant, const Outcome& outcome) {
  CheckCounts& check_counts = tallies[variant.base->label()];
  ++(outcome.verdict == Verdict::not_run ? check_counts.not_run : check_counts.checks);
  if (outcome.verdict == Verdict::not_run)
    check_counts.cause = outcome.detail;
}

void WorkUnitResult::add(WorkUnitResult other) {
  for (const auto& [config, more] : other.tallies) {
    CheckCounts& check_counts = tallies[config];
    check_counts = {check_counts.checks + more.checks, check_counts.not_run + more.not_run,
                    more.not_run > 0 ? more.cause : check_counts.cause};
  }
  std::ranges::move(other.results, std::back_inserter(results));
  std::ranges::move(other.hits, std::back_inserter(hits));

  std::ranges::move(other.observations, std::back_inserter(observations));
  sized_cases += other.sized_cases;
  body_bytes += other.body_bytes;
  inputs += other.inputs;
}

void require_c99(const std::vector<Group>& groups) {
  for (const Group& group : groups)
    if (group.configs[0]->c_standard < 199901)
      throw Error(
          std::format("the config '{}' reads C89, and generated cases need C99 or later", group.configs[0]->label()));
}

std::vector<Task> task_for_each_config(const StrategyContext& context, const ScheduleHints& hints,
                                       const std::function<WorkUnitResult(const CompilerConfig&)>& check) {
  std::vector<Task> tasks;
  for (const Group& group : context.groups)
    for (const CompilerConfig* config : group.configs)
      if (!hints.resting.contains(config->label()))
        tasks.emplace_back([=] { return check(*config); });
  return tasks;
}

TriageResult conclude(const TriageRequest& triage_request, Diagnosis diagnosis) {
  diagnosis.origin = triage_request.origin;
  TriageResult triage_result{make_finding(diagnosis)};
  for (const Release& release : diagnosis.releases)
    if (release.state == Release::State::affected)
      triage_result.affected.push_back(release.compiler);
  return triage_result;
}

StrategyDefinition find_strategy(const std::string& name) {
  const std::vector table{random_generator(), systematic_generator(), mutate_generator(), volatile_generator(),
                          csmith_generator(), abi_generator(),        stress_generator(), negative_generator()};
  std::vector<std::string> names;
  std::ranges::transform(table, std::back_inserter(names), &StrategyDefinition::name);
  return *std::ranges::find(table, one_of("generator", name, names), &StrategyDefinition::name);
}

} // namespace shakedown
