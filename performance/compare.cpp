#include "performance/compare.hpp"

#include "performance/workload_comparison.hpp"
#include "support/strings.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <list>

namespace shakedown {
namespace {

constexpr std::size_t least_samples = 5, most_samples = 400;
/// The chance of any false alarm in a run is shared among its timed comparisons, and among several looks at each.
constexpr double false_alarms = 0.05, looks = 3;

/// The samples of one timed metric of one workload, which may hold several benchmarks.
struct SampledMetric {
  WorkloadComparison* match;
  Metric metric;
  std::map<std::string, std::vector<CostPair>> samples{};
  std::size_t count = 0;
  double seconds = 0; ///< spent on it
};

class Sampler {
public:
  Sampler(std::list<WorkloadComparison>& matches, const BenchSettings& settings) : settings_(settings) {
    for (const Metric metric : {Metric::time, Metric::compile_time})
      for (WorkloadComparison& match : matches)
        if (settings.thresholds.contains(metric) && match.is_timed(metric))
          trials_.push_back({&match, metric});
  }

  void run(std::chrono::steady_clock::time_point deadline) {
    for (SampledMetric* next = nullptr; (next = neediest()) != nullptr;) {
      const auto start = std::chrono::steady_clock::now();
      if (start >= deadline && next->count >= 2)
        return;
      settings_.status(std::format("sampling the {} of {}; at most {} left", info_of(next->metric).name,
                                   next->match->name(),
                                   format_duration(std::chrono::duration<double>(deadline - start).count())));
      for (const auto& [name, pair] : next->match->sample(next->metric, next->count))
        next->samples[name].push_back(pair);
      ++next->count;
      next->seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  }

  std::vector<Comparison> comparisons(const SampledMetric& trial) const {
    std::size_t series = 0;
    for (const SampledMetric& other : trials_)
      series += std::max<std::size_t>(other.samples.size(), 1);
    std::vector<Comparison> rows;
    for (const auto& [name, pairs] : trial.samples) {
      std::vector<double> logs, bases;
      for (const CostPair& pair : pairs) {
        logs.push_back(std::log(pair.fresh / pair.base));
        bases.push_back(pair.base);
      }
      const Estimate estimate = estimate_ratio(logs, false_alarms / looks / static_cast<double>(series));
      const double base = median(bases);
      rows.push_back({name, trial.metric, trial.match->method(trial.metric, name), base, base * estimate.ratio,
                      estimate, judge_change(estimate, settings_.thresholds.at(trial.metric)), pairs.size()});
    }
    return rows;
  }

  const std::vector<SampledMetric>& trials() const { return trials_; }

private:
  /// Of the trials that are not settled, one that lacks its first samples, or else the one that has had least time.
  SampledMetric* neediest() {
    const auto need = [](const SampledMetric& trial) {
      return std::pair(std::min(trial.count, least_samples), trial.seconds * (trial.metric == Metric::time ? 1 : 3));
    };
    SampledMetric* best = nullptr;
    for (SampledMetric& trial : trials_) {
      const auto is_open = [&](const Comparison& row) {
        return !is_settled(row.estimate, settings_.thresholds.at(row.metric));
      };
      if (trial.match->is_sound() && trial.count < most_samples && (best == nullptr || need(trial) < need(*best)) &&
          (trial.count < least_samples || std::ranges::any_of(comparisons(trial), is_open)))
        best = &trial;
    }
    return best;
  }

  const BenchSettings& settings_;
  std::vector<SampledMetric> trials_;
};

} // namespace

BenchReport compare_configs(CompilerRegistry& registry, const CompilerConfig& base, const CompilerConfig& fresh,
                            const std::vector<Workload>& workloads, const BenchSettings& settings) {

  BenchReport report{fresh.version, format_utc("%FT%TZ"), base.target->name, base.name,
                     base.version,  fresh.name,           fresh.version};
  BenchmarkHarness base_rig(registry, base, settings.seed), fresh_rig(registry, fresh, settings.seed);
  const Workload nothing = idle_workload();
  WorkloadComparison idle(base_rig, fresh_rig, nothing, settings.thresholds);
  idle.prepare(nullptr);
  if (!idle.is_sound())
    throw Error("these configs cannot build and run an empty workload: " + idle.trouble());
  std::list<WorkloadComparison> matches;
  for (const Workload& workload : workloads)
    matches.emplace_back(base_rig, fresh_rig, workload, settings.thresholds);
  settings.status("building and counting");
  tbb::parallel_for_each(matches, [&](WorkloadComparison& match) { match.prepare(&idle); });

  Sampler sampler(matches, settings);
  sampler.run(std::chrono::steady_clock::now() + std::chrono::milliseconds(static_cast<long>(settings.seconds * 1000)));
  for (WorkloadComparison& match : matches) {
    if (!match.is_sound()) {
      std::optional<Finding> finding = match.diagnose_failure();
      finding ? report.findings.push_back(std::move(*finding)) : void(report.not_run[match.name()] = match.trouble());
      continue;
    }
    report.measured.push_back(match.name());
    std::ranges::copy(match.counts(), std::back_inserter(report.comparisons));
    for (const SampledMetric& trial : sampler.trials())
      if (trial.match == &match)
        std::ranges::move(sampler.comparisons(trial), std::back_inserter(report.comparisons));
  }
  return report;
}

} // namespace shakedown
