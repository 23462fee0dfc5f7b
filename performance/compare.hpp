// Compares two configs on workloads.
//
// Counts are taken once. A time is noisy in two ways. The machine's speed drifts, so base and new run in turn, for a
// few milliseconds each, and only the ratio within such a pair counts. And where the linker happens to put a loop
// changes its speed by more than most regressions do, so every sample is linked afresh, in other layouts. Sampling goes
// on, for the workloads that still need it, until each interval decides its case or the time is up.

#pragma once

#include "performance/report.hpp"
#include "performance/workloads.hpp"

namespace shakedown {

struct BenchSettings {
  std::map<Metric, double> thresholds; ///< of the metrics to measure
  double seconds = 80;
  std::uint64_t seed = 1;
  std::function<void(const std::string&)> status{};
};

/// A workload that goes wrong is a finding, and is not measured.
BenchReport compare_configs(CompilerRegistry& registry, const CompilerConfig& base, const CompilerConfig& fresh,
                            const std::vector<Workload>& workloads, const BenchSettings& settings);

} // namespace shakedown
