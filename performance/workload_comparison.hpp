#pragma once

#include "performance/report.hpp"
#include "performance/workload_build.hpp"

#include <array>

namespace shakedown {

/// One workload under the base and the new config.
class WorkloadComparison {
public:
  WorkloadComparison(BenchmarkHarness& base, BenchmarkHarness& fresh, const Workload& workload,
                     const std::map<Metric, double>& thresholds)
      : registry_(base.registry), workload_(workload), thresholds_(thresholds),
        sides_{{{base, workload}, {fresh, workload}}} {}

  /// Builds and checks both sides, and takes every exact measure, less what `idle` has of it.
  void prepare(const WorkloadComparison* idle);
  const std::vector<Comparison>& counts() const { return counts_; }

  /// For the time and the compile time.
  bool is_timed(Metric metric) const {
    return is_sound() && (metric != Metric::time || (runs_for_real() && !is_identical_));
  }
  /// `row_name` is a key of what `sample` returns.
  std::string method(Metric metric, const std::string& row_name) const;
  /// One more independent sample of each of its benchmarks.
  std::map<std::string, CostPair> sample(Metric metric, std::uint64_t number);

  /// False once any build or run has gone wrong.
  bool is_sound() const { return trouble_.empty(); }
  const std::string& trouble() const { return trouble_; }
  /// Reduces what went wrong, if it is a compiler's fault.
  std::optional<Finding> diagnose_failure();
  const std::string& name() const { return workload_.name; }

private:
  using Numbers = std::map<std::string, double>;
  bool runs_for_real() const;
  /// Notes the trouble unless the outcome is right.
  bool accept(std::size_t side, const Outcome& outcome);
  /// In seconds, by benchmark.
  Numbers times(std::size_t side, const Binary& binary);
  void count(Metric metric, const std::string& method, CostPair costs, const WorkloadComparison* idle);
  void count_instructions(const WorkloadComparison* idle);

  CompilerRegistry& registry_;
  const Workload& workload_;
  const std::map<Metric, double>& thresholds_;
  std::array<WorkloadBuild, 2> sides_;
  std::vector<Comparison> counts_;
  std::optional<Expected> output_; ///< of a program, from its first run
  std::string trouble_;
  bool is_identical_ = false;
  double seconds_ = 0;      ///< of one run
  std::uint64_t calls_ = 1; ///< in one burst of a driven workload
};

} // namespace shakedown
