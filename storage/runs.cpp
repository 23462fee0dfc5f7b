#include "storage/runs.hpp"

#include "findings/json_forms.hpp"
#include "storage/database.hpp"

#include <format>

namespace shakedown {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MatrixBlock, targets, configs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Run, seed, suites, matrix, folder, devices, device_tags, input,
                                                is_on_farm, reduce, compile_timeout)

std::vector<Run> stored_runs(Store& store) {
  std::vector<Run> runs;
  if (!store.is_current())
    return runs;
  const Connection sql(store);
  for (SQLite::Statement row = sql("SELECT json, id, started, planned FROM runs ORDER BY id"); row.executeStep();) {
    Run& run = runs.emplace_back(nlohmann::json::parse(row.getColumn(0).getString()).get<Run>());
    run.id = row.getColumn(1).getInt64();
    run.started = row.getColumn(2).getDouble();
    run.planned = count_in(row.getColumn(3));
  }
  return runs;
}

Run stored_run(Store& store, std::int64_t id) {
  const std::vector<Run> runs = stored_runs(store);
  if (runs.empty())
    throw Error(std::format("no suite has been run in {}", store.directory().string()));
  if (id < 0 || id > std::ssize(runs))
    throw Error(std::format("{} has no run {}; its latest is run {}", store.directory().string(), id, runs.size()));
  return id == 0 ? runs.back() : runs[static_cast<std::size_t>(id - 1)];
}

void save_run(Store& store, Run& run) {
  const Connection sql(store);
  sql("INSERT INTO runs VALUES (nullif(?1, 0), unixepoch(), ?2, ?3) ON CONFLICT DO UPDATE SET planned = ?2, json = ?3",
      run.id, sql_number(run.planned), json_text(run))
      .exec();
  run.id = run.id != 0 ? run.id : (*sql).getLastInsertRowid();
}

std::vector<CountRow> counts_of(Store& store, std::int64_t run) {
  const Connection sql(store);
  std::vector<CountRow> rows;
  for (SQLite::Statement row = sql("SELECT suite, config, status, count FROM counts WHERE run = ? ORDER BY 1, 2", run);
       row.executeStep();) {
    const CountRow next{row.getColumn(0), row.getColumn(1)};
    if (rows.empty() || rows.back().suite != next.suite || rows.back().config != next.config)
      rows.push_back(next);
    rows.back().counts.at(static_cast<std::size_t>(parse_status(row.getColumn(2).getString()))) =
        count_in(row.getColumn(3));
  }
  return rows;
}

Counts total(const std::vector<CountRow>& rows) {
  Counts sum{};
  for (const CountRow& row : rows)
    std::ranges::transform(sum, row.counts, sum.begin(), std::plus());
  return sum;
}

std::uint64_t count_tests(Store& store, std::int64_t run) {
  const Connection sql(store);
  SQLite::Statement row = sql("SELECT count(*) FROM (SELECT DISTINCT suite, test FROM results WHERE run = ?)", run);
  row.executeStep();
  return count_in(row.getColumn(0));
}

std::uint64_t count_bad(const Counts& counts) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < status_count; ++at)
    sum += is_bad(static_cast<Status>(at)) ? counts.at(at) : 0;
  return sum;
}

void for_each_result(Store& store, std::int64_t run, bool passes,
                     const std::function<void(const StoredResult&)>& visit) {
  const Connection sql(store);
  SQLite::Statement row =
      sql(std::format(R"(
      SELECT suite, test, config, status, detail, input, log, seconds,
             iif(status = 'failed', (SELECT finding FROM hits WHERE hits.test != '' AND hits.test = suite || '/' || results.test
                                     AND hits.config = results.config ORDER BY id DESC LIMIT 1), '')
      FROM results {} ORDER BY 1, 2, 3)",
                      passes ? "WHERE run = ?" : "INDEXED BY results_by_status WHERE run = ? AND status != 'passed'"),
          run);
  while (row.executeStep()) {
    const auto text = [&](int column) { return row.getColumn(column).getString(); };
    visit(
        {{{text(1), text(2), parse_status(text(3)), text(4), text(5), text(6), row.getColumn(7).getDouble()}, text(0)},
         text(8)});
  }
}

} // namespace shakedown
