#include "storage/queries.hpp"

#include "findings/finding_json.hpp"
#include "findings/json_forms.hpp"
#include "storage/database.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <sstream>

namespace shakedown {
namespace {

using Json = nlohmann::json;

const std::vector<std::string>& triage_states() {
  static const std::vector<std::string> states{"new", "confirmed", "reported", "duplicate", "ignored"};
  return states;
}

Json value_of(const SQLite::Column& column) {
  return column.isNull()      ? Json()
         : column.isInteger() ? Json(column.getInt64())
         : column.isFloat()   ? Json(column.getDouble())
                              : Json(column.getString());
}

/// An object for each row, by the names of the columns.
Json rows(SQLite::Statement row) {
  Json all = Json::array();
  while (row.executeStep()) {
    Json& object = all.emplace_back();
    for (int column = 0; column < row.getColumnCount(); ++column)
      object[row.getColumnName(column)] = value_of(row.getColumn(column));
  }
  return all;
}

Json first_row(SQLite::Statement row) { return rows(std::move(row))[0]; }

std::vector<std::string> first_column(SQLite::Statement row) {
  std::vector<std::string> values;
  while (row.executeStep())
    values.push_back(row.getColumn(0).getString());
  return values;
}

/// A WHERE clause, and the values that it binds.
struct Conditions {
  std::string text = "1";
  std::vector<std::string> values{};

  /// `condition` has one parameter, and is left out for an empty value.
  void add(const char* condition, const std::string& value) {
    if (value.empty())
      return;
    text += std::format(" AND {}", condition);
    values.push_back(value);
  }
  SQLite::Statement bound(SQLite::Statement statement) const {
    for (std::size_t at = 0; at < values.size(); ++at)
      statement.bind(static_cast<int>(at) + 1, values[at]);
    return statement;
  }
};

/// For LIKE, with a backslash as its escape.
std::string containing(const std::string& text) {
  std::string pattern = "%";
  for (const char letter : text)
    pattern += std::string(letter == '%' || letter == '_' || letter == '\\' ? "\\" : "") + letter;
  return text.empty() ? "" : pattern + "%";
}

[[noreturn]] void no_finding(const std::string& id) { throw Error(std::format("there is no finding '{}'", id)); }

} // namespace

Json query_overview(Store& store) {
  const std::uint64_t cases = total(store.cursors()).cases, waiting = store.count_waiting();
  const Connection sql(store);
  Json overview = first_row(sql("SELECT total(NOT fixed) AS open, total(fixed) AS fixed, "
                                "total(NOT fixed AND state = 'new') AS untriaged FROM headings"));
  overview["cases"] = cases;
  overview["waiting"] = waiting;
  overview["configs"] = rows(sql(R"(
      SELECT config AS label, checks, not_run, cause,
             (SELECT count(DISTINCT finding) FROM hits WHERE hits.config = tallies.config AND finding > '') -
             (SELECT count(DISTINCT finding) FROM hits WHERE hits.config = tallies.config
              AND finding IN (SELECT id FROM headings WHERE fixed)) AS findings,
             (SELECT count(DISTINCT finding) FROM hits WHERE hits.config = tallies.config
              AND finding IN (SELECT id FROM headings WHERE kind = 'mismatch' AND NOT fixed)) AS mismatches
      FROM tallies ORDER BY 1)"));
  // A sample with no rate ends an invocation.
  overview["progress"] = first_row(sql(R"(
      SELECT rate, seconds_left, (SELECT max(seconds_left) FROM progress WHERE rowid > coalesce(
          (SELECT rowid FROM progress WHERE rate = 0 AND seconds_left = 0 ORDER BY rowid DESC LIMIT 1), 0)) AS seconds
      FROM progress ORDER BY rowid DESC LIMIT 1)"));
  overview["throughput"] = rows(sql(R"(
      WITH recent AS (SELECT time, rate FROM progress WHERE rowid > (SELECT max(rowid) FROM progress) - 50000
                      AND time > (SELECT time FROM progress ORDER BY rowid DESC LIMIT 1) - 86400 AND rate > 0)
      SELECT avg(time) AS time, avg(rate) AS value FROM recent
      GROUP BY round(time / (SELECT (max(time) - min(time) + 1) / 120 FROM recent)) ORDER BY 1)"));
  overview["found"] = rows(sql(R"(
      SELECT max(found) AS time, sum(count(*)) OVER (ORDER BY max(found)) AS value FROM headings
      GROUP BY round(found / (SELECT (max(found) - min(found) + 1) / 120 FROM headings)) ORDER BY 1)"));
  return overview;
}

Json query_findings(Store& store, const FindingFilter& filter, std::int64_t page) {
  Conditions where;
  std::istringstream words(filter.words);
  for (std::string word; where.values.size() < 20 && words >> word;)
    where.add(R"(printf('%s %s %s %s %s', id, kind, signature, config, note) LIKE ? ESCAPE '\')", containing(word));
  where.add("kind = ?", filter.kind);
  where.add("target = ?", filter.target);
  where.add("state = ?", filter.state);
  where.add("id IN (SELECT finding FROM hits WHERE config = ?)", filter.label);
  where.add("iif(fixed, 'fixed', 'open') = ?",
            filter.status.empty() ? "" : one_of("status", filter.status, {"open", "fixed"}));
  const std::string order =
      one_of("order", filter.order.empty() ? "newest" : filter.order, {"newest", "oldest", "hits"});
  const Connection sql(store);
  Json list = first_row(where.bound(sql("SELECT count(*) AS total FROM headings WHERE " + where.text)));
  list["rows"] = rows(where.bound(sql(
      std::format("SELECT *, (SELECT count(*) FROM hits WHERE finding = headings.id) AS hits FROM headings WHERE {} "
                  "ORDER BY {} LIMIT {} OFFSET {}",
                  where.text,
                  order == "hits"     ? "hits DESC, rowid"
                  : order == "oldest" ? "rowid"
                                      : "rowid DESC",
                  page_rows, page * page_rows))));
  list["kinds"] = first_column(sql("SELECT DISTINCT kind FROM headings ORDER BY 1"));
  list["targets"] = first_column(sql("SELECT DISTINCT target FROM headings ORDER BY 1"));
  list["states"] = triage_states();
  return list;
}

Json query_finding(Store& store, const std::string& id) {
  const Connection sql(store);
  const Json row = first_row(sql("SELECT headings.*, json FROM headings JOIN findings USING (id) WHERE id = ?", id));
  if (row.is_null())
    no_finding(id);
  Json finding = finding_from_json(row.at("json").get<std::string>());
  finding.update(row);
  finding.erase("json");
  finding["states"] = triage_states();
  finding["hits"] =
      rows(sql("SELECT config AS label, count(*) AS count FROM hits WHERE finding = ? GROUP BY 1 ORDER BY 2 DESC", id));
  return finding;
}

void set_triage_state(Store& store, const std::string& id, const std::string& state) {
  const Connection sql(store);
  if (sql("UPDATE headings SET state = ? WHERE id = ?", one_of("state", state, triage_states()), id).exec() == 0)
    no_finding(id);
}

void set_note(Store& store, const std::string& id, const std::string& before, const std::string& note) {
  if (note.size() > max_note_bytes)
    throw Error(std::format("a note may have {} bytes, and this one has {}", max_note_bytes, note.size()));
  const Connection sql(store);
  if (sql("UPDATE headings SET note = ? WHERE id = ? AND note = ?", note, id, before).exec() > 0)
    return;
  if (!sql("SELECT 1 FROM headings WHERE id = ?", id).executeStep())
    no_finding(id);
  throw Error("the note has been changed by someone else since you opened it");
}

Json query_results(Store& store, const ResultFilter& filter, std::int64_t page) {
  const std::string status = filter.status.empty() || filter.status == "all"
                                 ? filter.status
                                 : std::string(status_name(parse_status(filter.status)));
  const bool has_passes = status == "all" || status == "passed";
  // What did not pass has an index. A search among all goes through the list of tests, which is far shorter.
  Conditions where{
      std::format("run = {}{}{}", filter.run, has_passes ? "" : " AND status != 'passed'",
                  status.empty() ? " AND status IN ('failed', 'flaky', 'not-run', 'unexpected-pass')" : "")};
  const bool by_tests = has_passes && !filter.part.empty();
  where.add("status = ?", status == "all" ? "" : status);
  where.add("suite = ?", filter.suite);
  where.add("config = ?", filter.config);
  where.add(R"(test LIKE ? ESCAPE '\')", containing(filter.part));
  const Connection sql(store);
  Json found = rows(where.bound(sql(std::format(
      "SELECT suite, test, config, status, detail, seconds FROM {} WHERE {} ORDER BY {}suite, test, config LIMIT {} "
      "OFFSET {}",
      by_tests     ? "tests CROSS JOIN results USING (suite, test)"
      : has_passes ? "results"
                   : "results INDEXED BY results_by_status",
      where.text, has_passes ? "" : "status, ", page_rows + 1, page * page_rows))));
  const bool more = found.size() > page_rows;
  if (more)
    found.erase(page_rows);
  return {{"rows", found}, {"more", more}};
}

Json query_test(Store& store, std::int64_t run, const std::string& suite, const std::string& test) {
  const Connection sql(store);
  return rows(sql(R"(
      SELECT config, status, detail, input, log, seconds,
             iif(status = 'failed', (SELECT finding FROM hits INDEXED BY hits_by_test WHERE hits.test != ''
                 AND hits.test = ?2 || '/' || ?3 AND hits.config = results.config ORDER BY id DESC LIMIT 1), '') AS finding
      FROM results WHERE run = ?1 AND suite = ?2 AND test = ?3 ORDER BY status = 'passed', config)",
                  run, suite, test));
}

Json query_statuses(Store& store, std::int64_t run, const std::string& suite, const std::string& test) {
  const Connection sql(store);
  Json counts = Json::object();
  for (const std::string& status :
       first_column(sql("SELECT status FROM results WHERE run = ? AND suite = ? AND test = ?", run, suite, test)))
    counts[status] = counts.value(status, 0) + 1;
  return counts;
}

std::vector<std::string> failing_tests(Store& store, std::int64_t run, const std::string& suite) {
  const Connection sql(store);
  std::vector<std::string> tests;
  for (std::size_t at = 0; at < status_count; ++at)
    if (const auto status = static_cast<Status>(at); is_bad(status))
      tests = std::move(tests) + first_column(sql("SELECT DISTINCT test FROM results INDEXED BY results_by_status "
                                                  "WHERE run = ? AND status != 'passed' AND status = ? AND suite = ?",
                                                  run, std::string(status_name(status)), suite));
  return tests;
}

Json query_devices(Store& store) {
  const Connection sql(store);
  return rows(sql("SELECT * FROM devices ORDER BY name"));
}

void set_device_out(Store& store, const std::string& name, bool is_out) {
  const Connection sql(store);
  if (sql("UPDATE devices SET is_out = ? WHERE name = ?", is_out ? 1 : 0, name).exec() == 0)
    throw Error(std::format("the campaign has no board '{}'", name));
}

void catch_up(Store& store, std::vector<BenchReport>& reports) {
  const Connection sql(store);
  for (const std::string& text :
       first_column(sql("SELECT json FROM benchmarks ORDER BY id LIMIT -1 OFFSET ?", sql_number(reports.size()))))
    reports.push_back(report_from_json(text));
}

} // namespace shakedown
