// What has changed between two runs.

#include "storage/database.hpp"
#include "storage/runs.hpp"
#include "support/strings.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <numeric>
#include <set>

namespace shakedown {
namespace {

std::set<std::string> collect_config_labels(const std::vector<CountRow>& rows) {
  std::set<std::string> labels;
  for (const CountRow& row : rows)
    labels.insert(row.config);
  return labels;
}

std::string format_config_labels(const std::set<std::string>& labels) {
  return labels.empty() ? "no results"
                        : "'" + join(std::vector<std::string>(labels.begin(), labels.end()), "', '") + "'";
}

std::vector<Difference> find_differences(Store& store, std::int64_t before, std::int64_t after, std::int64_t limit) {
  const Connection sql(store);
  std::vector<Difference> differences;
  // Each search starts from results that did not pass, which have an index. Merging the two runs' ranges of it drops
  // the failures that both have, far more quickly than looking each one up.
  const auto search = [&](Difference::Kind kind, std::int64_t own_run, std::string_view own_status,
                          const char* other_status_condition) {
    const std::string listed = std::format("SELECT suite, test, config FROM results INDEXED BY results_by_status "
                                           "WHERE status != 'passed' AND status = '{}' AND run = ",
                                           own_status);
    SQLite::Statement row =
        sql(std::format(R"(
        SELECT listed.suite, listed.test, listed.config, own.detail, {}.status
        FROM ({}?1 {} ORDER BY 1, 2, 3 LIMIT -1) AS listed CROSS JOIN results AS own USING (suite, test, config)
        LEFT JOIN results AS other
          ON (other.run, other.suite, other.test, other.config) = (?2, listed.suite, listed.test, listed.config)
        WHERE own.run = ?1 AND coalesce(other.status, 'absent') {} LIMIT ?3)",
                        own_run == before ? "own" : "other", listed,
                        kind == Difference::Kind::flaky ? "" : "EXCEPT " + listed + "?2", other_status_condition),
            own_run, own_run == before ? after : before, limit);
    while (row.executeStep())
      differences.push_back({.kind = kind,
                             .suite = row.getColumn(0),
                             .test = row.getColumn(1),
                             .config = row.getColumn(2),
                             .detail = row.getColumn(3),
                             .status_before = row.getColumn(4).isNull()
                                                  ? std::nullopt
                                                  : std::optional(parse_status(row.getColumn(4).getString()))});
  };
  using enum Difference::Kind;
  search(newly_failing, after, "failed", "!= 'flaky'");
  for (const char* status : {"failed", "known-failure"})
    search(newly_passing, before, status, "IN ('passed', 'unexpected-pass')");
  search(flaky, after, "flaky", "NOT NULL");
  search(flaky, before, "flaky", "NOT IN ('flaky', 'absent')");
  return differences;
}

} // namespace

RunComparison compare_runs(Store& store, const Run& before, const Run& after, std::int64_t limit) {
  const std::vector<CountRow> rows_after = counts_of(store, after.id);
  const std::set<std::string> labels_before = collect_config_labels(counts_of(store, before.id)),
                              labels_after = collect_config_labels(rows_after);
  if (std::ranges::none_of(labels_after, [&](const std::string& label) { return labels_before.contains(label); }))
    return {.error = std::format("runs {0} and {1} share no config, so they cannot be compared: run {0} has {2}, and "
                                 "run {1} has {3}",
                                 before.id, after.id, format_config_labels(labels_before),
                                 format_config_labels(labels_after))};
  const Counts counts = total(rows_after);
  const std::uint64_t stored_count = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  return {.differences = find_differences(store, before.id, after.id, limit),
          .missing_result_count =
              counts.at(std::to_underlying(Status::not_run)) + after.planned - std::min(stored_count, after.planned)};
}

nlohmann::json comparison_to_json(const RunComparison& comparison, const Run& before, const Run& after) {
  nlohmann::json object{{"before", before.id}, {"after", after.id}, {"not_run", comparison.missing_result_count}};
  constexpr std::array kind_names{"newly_failing", "newly_passing", "flaky"};
  for (const char* name : kind_names)
    object[name] = nlohmann::json::array();
  for (const Difference& difference : comparison.differences)
    object[kind_names.at(std::to_underlying(difference.kind))].push_back(
        {{"suite", difference.suite},
         {"test", difference.test},
         {"config", difference.config},
         {"detail", difference.detail},
         {"status_before", difference.status_before ? status_name(*difference.status_before) : "absent"}});
  return object;
}

} // namespace shakedown
