// What a person who browses a campaign asks of its store. Lists come a page at a time, and none reads every result.

#pragma once

#include "performance/report.hpp"
#include "storage/store.hpp"

#include <nlohmann/json_fwd.hpp>

namespace shakedown {

constexpr std::int64_t page_rows = 50;
constexpr std::size_t max_note_bytes = 10'000;

/// Totals, the latest progress, throughput and findings over time, and each config's tally and open findings.
nlohmann::json query_overview(Store& store);

/// An empty field matches all.
struct FindingFilter {
  std::string words; ///< each must be in the id, the kind, the signature, the config or the note
  std::string kind, target, state;
  std::string label;  ///< of a config that has hit it
  std::string status; ///< open or fixed
  std::string order;  ///< newest, oldest or hits
};
/// The page's `rows`, their `total`, and the values that each filter can take.
nlohmann::json query_findings(Store& store, const FindingFilter& filter, std::int64_t page);
/// With its files, its triage and its hits under each config. Throws `Error` for an unknown id.
nlohmann::json query_finding(Store& store, const std::string& id);
void set_triage_state(Store& store, const std::string& id, const std::string& state);
/// Throws `Error` unless the note is still `before`.
void set_note(Store& store, const std::string& id, const std::string& before, const std::string& note);

struct ResultFilter {
  std::int64_t run;
  std::string suite, config;
  std::string part;   ///< of the test's id
  std::string status; ///< or "all"; empty for those that need attention
};
/// The page's `rows`, without their logs, and whether there are `more`.
nlohmann::json query_results(Store& store, const ResultFilter& filter, std::int64_t page);
/// One test's results under each config, with their logs and findings.
nlohmann::json query_test(Store& store, std::int64_t run, const std::string& suite, const std::string& test);
/// How many of its results have each status.
nlohmann::json query_statuses(Store& store, std::int64_t run, const std::string& suite, const std::string& test);
/// The tests that have a bad result.
std::vector<std::string> failing_tests(Store& store, std::int64_t run, const std::string& suite);

/// This machine's boards.
nlohmann::json query_devices(Store& store);
/// Throws `Error` for an unknown name.
void set_device_out(Store& store, const std::string& name, bool is_out);

/// Appends the stored reports that `reports` lacks.
void catch_up(Store& store, std::vector<BenchReport>& reports);

} // namespace shakedown
