#pragma once

#include "findings/finding.hpp"
#include "oracles/cost.hpp"
#include "oracles/statistics.hpp"

namespace shakedown {

/// One metric of one workload under two configs.
struct Comparison {
  std::string workload;
  Metric metric = Metric::time;
  std::string method; ///< how it was measured
  double base = 0, fresh = 0;
  Estimate estimate{};
  Change change = Change::same;
  std::size_t samples = 0; ///< 0 for an exact one
};

/// One run of `bench`.
struct BenchReport {
  std::string label, date, target;
  std::string base, base_version, fresh, fresh_version;
  std::vector<Comparison> comparisons{};
  std::vector<Finding> findings{};
  std::map<std::string, std::string> not_run{}; ///< causes, by workload
  std::vector<std::string> measured{};

  std::vector<Metric> metrics() const;
  Estimate mean(Metric metric) const;
};

/// A report as the store keeps it, which is without its findings.
std::string report_to_json(const BenchReport& report);
BenchReport report_from_json(const std::string& text);

constexpr double stack_slack = 48; ///< a few registers more or less are no change

/// One metric of one workload over many runs.
struct Series {
  struct Point {
    std::string label;
    Estimate level; ///< relative to the first run's base
    bool is_change; ///< it starts a new level
  };
  std::string target, workload;
  Metric metric;
  std::string base; ///< the first run's
  std::vector<Point> points{};
};
/// `reports` are oldest first. A run whose base was the new config of an earlier one goes on from that one's level.
std::vector<Series> history_of(const std::vector<BenchReport>& reports);

/// Such as "1.25 ms", and "+3.1%".
std::string format_cost(double value, Metric metric);
std::string format_change(double ratio);

std::string report_table(const BenchReport& report);
std::string history_table(const std::vector<Series>& history);
std::string reports_csv(const std::vector<BenchReport>& reports);
/// The last of `reports` and the history of all, as one page that needs no other file.
std::string reports_html(const std::vector<BenchReport>& reports);

} // namespace shakedown
