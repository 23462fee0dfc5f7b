#include "engine/campaign.hpp"

#include "engine/coverage_scheduler.hpp"
#include "engine/known_findings.hpp"

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

std::uint64_t generated_cases(Cursors cursors) {
  cursors.erase(written_tests);
  return total(cursors).cases;
}

/// The generators take turns, unless the guide chooses.
class FuzzScheduler : public Scheduler {
public:
  FuzzScheduler(Executor& executor, ProcessRunner& process_runner, Store& store, const Settings& settings,
                std::uint64_t seed)
      : executor_(executor), case_limit_(settings.cases), first_(generated_cases(store.cursors())) {
    const std::vector<std::string> defaults =
        settings.corpus.empty() ? std::vector<std::string>{"random"} : std::vector<std::string>{"random", "mutate"};
    for (const std::string& name : settings.generators.empty() ? defaults : settings.generators)
      executor.source(generators_.emplace_back(find_strategy(name)).name);
    if (settings.guide)
      coverage_scheduler_.emplace(process_runner, store, executor.configs(), seed);
  }

  std::optional<WorkUnit> next(const Cursors& cursors) override {
    const auto left = [&](const StrategyDefinition& generator) {
      const auto cursor = cursors.find(generator.name);
      return generator.size - std::min(cursor != cursors.end() ? cursor->second.cases : 0, generator.size);
    };
    std::erase_if(generators_, [&](const StrategyDefinition& generator) { return left(generator) == 0; });
    const std::uint64_t work_unit = total(cursors).bundles, done = generated_cases(cursors),
                        expected = case_limit_.value_or(UINT64_MAX);
    if (generators_.empty() || done >= expected)
      return std::nullopt;
    std::vector<std::string> names;
    std::ranges::transform(generators_, std::back_inserter(names), &StrategyDefinition::name);
    const StrategyDefinition& generator =
        generators_[coverage_scheduler_ ? coverage_scheduler_->choose_generator(work_unit, names)
                                        : work_unit % names.size()];
    return WorkUnit{
        generator.name,
        std::min({executor_.source(generator.name).cases_per_work_unit(), expected - done, left(generator)}),
        coverage_scheduler_ ? coverage_scheduler_->advise(work_unit, generator.takes_tapes) : ScheduleHints{}};
  }

  Store::Extras settle(const WorkUnit& work_unit, std::uint64_t first_case, const Cursor& total,
                       WorkUnitResult& result) override {
    // With nothing working, going on would only use up seeds.
    if (!result.tallies.empty() &&
        std::ranges::all_of(result.tallies, [](const auto& entry) { return entry.second.checks == 0; }))
      throw Error(std::format("no check can be run under {}: {}", result.tallies.begin()->first,
                              result.tallies.begin()->second.cause));
    return {coverage_scheduler_
                ? coverage_scheduler_->learn(total.bundles - 1, work_unit.generator, first_case, result.observations)
                : ""};
  }

  std::optional<std::uint64_t> size() const override {
    return case_limit_ ? std::optional(*case_limit_ - std::min(first_, *case_limit_)) : std::nullopt;
  }
  /// The guide waits for the lessons of earlier bundles, which must be under way by then.
  std::size_t max_ahead() const override { return coverage_scheduler_ ? CoverageScheduler::lag : SIZE_MAX; }
  std::size_t traits() const { return coverage_scheduler_ ? coverage_scheduler_->traits() : 0; }

private:
  Executor& executor_;
  std::optional<std::uint64_t> case_limit_;
  std::uint64_t first_;
  std::vector<StrategyDefinition> generators_;
  std::optional<CoverageScheduler> coverage_scheduler_;
};

} // namespace

Summary summarise(Store& store) {
  Summary summary{.seed = std::stoull(store.setting("seed").value_or("0")),
                  .cases = generated_cases(store.cursors()),
                  .waiting = store.count_waiting(),
                  .tallies = store.tallies(),
                  .findings = store.findings()};
  std::ranges::stable_partition(summary.findings, &Finding::has_standard_flags);
  if (const Cursors cursors = store.cursors(); cursors.contains("systematic"))
    summary.systematic_share =
        static_cast<double>(cursors.at("systematic").cases) / static_cast<double>(systematic_generator().size);
  for (const auto& [config, check_counts] : summary.tallies) {
    summary.checks += check_counts.checks;
    summary.not_run += check_counts.not_run;
  }
  return summary;
}

void compare_with_known(Summary& summary, const std::vector<Finding>& known, Store& store, Executor* executor) {
  for (const Finding& entry : known)
    if (KnownFindings(known, store, executor).is_fixed(entry))
      summary.known_but_fixed.push_back(entry);
  for (Finding& finding : summary.findings)
    finding.known = KnownFindings(known, store, nullptr).contains(finding);
}

RunStatus run_campaign(Executor& executor, ProcessRunner& process_runner, Store& store, const Settings& settings,
                       const CampaignHooks& hooks) {
  const std::vector<CompilerConfig>& configs = executor.configs();
  const std::uint64_t seed = settle_seed(store, settings), done = generated_cases(store.cursors());
  hooks.log(std::format(
      "seed {}, {} config{}, in {}{}{}", seed, configs.size(), configs.size() == 1 ? "" : "s",
      store.directory().string(), done > 0 ? std::format(", going on from case {}", done) : "",
      settings.time || settings.cpu_time || settings.cases ? "" : "; no limit is set, so press Ctrl-C to stop"));
  Pipeline pipeline(executor, store, settings, seed, hooks);
  for (;;)
    try {
      FuzzScheduler plan(executor, process_runner, store, settings, seed);
      pipeline.run(plan);
      RunStatus status = pipeline.finish();
      status.traits = plan.traits();
      return status;
    } catch (const EnvironmentChanged& cause) {
      pipeline.recover(cause);
    }
}

} // namespace shakedown
