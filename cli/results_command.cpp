#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/results_output.hpp"
#include "suites/locks.hpp"
#include "support/output_file.hpp"
#include "support/strings.hpp"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include <format>
#include <numeric>
#include <print>

namespace shakedown {
namespace {

constexpr std::size_t max_shown = 50, max_reasons = 12;

std::uint64_t count_of(const Counts& counts, Status status) { return counts.at(static_cast<std::size_t>(status)); }

std::string counts_line(const Counts& counts) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < status_count; ++at)
    if (counts.at(at) > 0 || at == 0)
      parts.push_back(std::format("{} {}", group_digits(counts.at(at)), status_name(static_cast<Status>(at))));
  return join(parts, ", ");
}

nlohmann::json counts_json(const Counts& counts) {
  return {{"passed", count_of(counts, Status::passed)},
          {"failed", count_bad(counts)},
          {"skipped", count_of(counts, Status::skipped)},
          {"flaky", count_of(counts, Status::flaky)},
          {"known_failures", count_of(counts, Status::known_failure)},
          {"unexpected_passes", count_of(counts, Status::unexpected_pass)},
          {"not_run", count_of(counts, Status::not_run)}};
}

std::string replay_line(const Store& store, const Run& run, const StoredResult& result) {
  Arguments words{"shakedown", "run",      result.suite, "--out", store.directory(), "--run", std::to_string(run.id),
                  "--test",    result.test};
  for (const std::string& assignment : split_words(result.input))
    words = words + Arguments{"--input", assignment};
  return join_words(words);
}

void print_details(const Store& store, const Run& run, const std::vector<StoredResult>& results) {
  std::map<std::string, std::uint64_t> reasons;
  std::size_t shown = 0;
  for (const StoredResult& result : results)
    if (result.status == Status::skipped)
      ++reasons[result.detail];
    else if (result.status != Status::known_failure && ++shown <= max_shown)
      std::print("{}\n{}{}{}\n", result_line(result),
                 result.log.empty() ? "" : "  " + boost::replace_all_copy(excerpt(result.log, 12), "\n", "\n  ") + "\n",
                 result.input.empty() ? "" : "  to replay: " + replay_line(store, run, result) + "\n",
                 result.finding.empty()
                     ? ""
                     : "  finding: " + (store.directory() / "findings" / result.finding).string() + "\n");
  if (shown > max_shown)
    std::print("and {} more; --json and --junit have them all\n\n", shown - max_shown);
  std::vector<std::pair<std::string, std::uint64_t>> common(reasons.begin(), reasons.end());
  std::ranges::stable_sort(common, std::greater(), [](const auto& entry) { return entry.second; });
  for (const auto& [reason, count] : std::span(common).first(std::min(common.size(), max_reasons)))
    std::print("{:>6} skipped: {}\n", count, reason);
  std::print("{}", common.size() > max_reasons
                       ? std::format("       and {} rarer reasons\n\n", common.size() - max_reasons)
                   : common.empty() ? ""
                                    : "\n");
}

int print_comparison(Store& store, const Run& before, const Run& after, bool as_json) {
  const RunComparison comparison = compare_runs(store, before, after);
  if (!comparison.error.empty())
    throw Error(comparison.error);
  const nlohmann::json object = comparison_to_json(comparison, before, after);
  if (as_json) {
    print_json(object);
  } else {
    std::vector<std::string> totals;
    for (const std::string key : {"newly_failing", "newly_passing", "flaky"}) {
      const std::string title = boost::replace_all_copy(key, "_", " ");
      for (const std::map<std::string, std::string> row : object[key])
        std::print("{:<15} {}/{} under {} (was {})\n", title, row.at("suite"), row.at("test"), row.at("config"),
                   row.at("status_before"));
      totals.push_back(std::format("{} {}", object[key].size(), title));
    }
    if (comparison.missing_result_count > 0)
      totals.push_back(std::format("{} not run", comparison.missing_result_count));
    std::print("from run {} to run {}: {}\n", before.id, after.id, join(totals, ", "));
  }
  if (!object["newly_failing"].empty())
    return found_faults;
  return comparison.missing_result_count > 0 ? could_not : nothing_wrong;
}

void write_junit_file(Store& store, const Run& run, const fs::path& path) {
  std::vector<std::string> input_paths{run.devices};
  if (fs::is_regular_file(path))
    for (const auto& [name, suite_path] : run.suites)
      try {
        input_paths.append_range(list_test_files(load_suite(suite_path)));
      } catch (const Error&) { // NOLINT(bugprone-empty-catch): the suite is gone or invalid; the format check remains
      }
  write_output_file(path, OutputFormat::junit_xml, junit_xml(store, run.id), input_paths);
}

int list_runs(Store& store, bool as_json) {
  nlohmann::json runs = nlohmann::json::array();
  for (const Run& run : stored_runs(store)) {
    const Counts counts = total(counts_of(store, run.id));
    const std::string started = format_utc("%F %R UTC", static_cast<std::time_t>(run.started));
    runs.emplace_back(counts_json(counts)).update({{"run", run.id}, {"started", started}, {"suites", run.suites}});
    if (!as_json)
      std::print("run {}  {}  {}\n", run.id, started, counts_line(counts));
  }
  if (as_json)
    print_json({{"runs", runs}});
  return nothing_wrong;
}

} // namespace

Run run_named(Store& store, const std::string& typed) {
  const bool is_last = typed.empty() || boost::iequals(typed, "last");
  if (!is_last &&
      (typed.size() > 9 || typed.find_first_not_of("0123456789") != std::string::npos || std::stol(typed) == 0))
    throw Error(std::format("'{}' is not the number of a run", typed));
  return stored_run(store, is_last ? 0 : std::stol(typed));
}

std::vector<std::string> list_test_files(const Suite& suite) {
  std::vector<std::string> paths;
  for (const Test& test : suite.tests)
    paths.append_range(files_of(test) + Arguments{test.reference, test.spec->output_file});
  std::erase(paths, "");
  return paths;
}

std::string result_line(const SuiteResult& result) {
  return std::format("{}: {}/{} under {}{}{}", status_name(result.status), result.suite, result.test, result.config,
                     result.input.empty() ? "" : ", with " + excerpt(result.input, 1),
                     result.detail.empty() ? "" : ": " + result.detail);
}

int print_run(Store& store, const Run& run, const nlohmann::json* extra) {
  const std::vector<CountRow> rows = counts_of(store, run.id);
  const Counts counts = total(rows);
  const std::uint64_t done = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}),
                      left = run.planned - std::min(done, run.planned);
  std::vector<StoredResult> results;
  std::set<std::string> findings;
  for_each_result(store, run.id, false,
                  [&](const StoredResult& result) { findings.insert(results.emplace_back(result).finding); });
  Summary summary{.cases = count_tests(store, run.id),
                  .checks = done - count_of(counts, Status::skipped) - count_of(counts, Status::not_run),
                  .waiting = store.count_waiting(),
                  .findings = store.findings()};
  std::erase_if(summary.findings, [&](const Finding& finding) { return !findings.contains(finding.id); });
  if (extra != nullptr) {
    nlohmann::json object = summary_json(summary, store.directory() / "findings");
    object.update(*extra);
    object.update(counts_json(counts));
    object.update({{"run", run.id},
                   {"seed", run.seed},
                   {"unfinished", left},
                   {"waiting", summary.waiting},
                   {"results", nlohmann::json::array()}});
    for (const CountRow& row : rows)
      object["configs"].emplace_back(counts_json(row.counts)).update({{"suite", row.suite}, {"config", row.config}});
    for (const StoredResult& result : results)
      object["results"].push_back({{"suite", result.suite},
                                   {"test", result.test},
                                   {"config", result.config},
                                   {"status", status_name(result.status)},
                                   {"detail", result.detail},
                                   {"input", split_words(result.input)},
                                   {"log", result.log},
                                   {"finding", result.finding}});
    print_json(object);
  } else {
    print_details(store, run, results);
    for (const CountRow& row : rows.size() > 1 ? rows : std::vector<CountRow>())
      std::print("{} under {}: {}\n", row.suite, row.config, counts_line(row.counts));
    std::print("run {}: {}: {}{}{}\n", run.id, counted(summary.cases, "test"), counts_line(counts),
               summary.findings.empty() ? "" : "; " + counted(summary.findings.size(), "finding"),
               left > 0 ? std::format("; {} still to do", left) : "");
    if (summary.waiting > 0)
      std::print("{} not examined yet; the next run in this folder goes on with that\n",
                 counted(summary.waiting, "failure"));
  }
  return left > 0 || count_of(counts, Status::not_run) > 0 ? could_not
         : count_bad(counts) > 0                           ? found_faults
                                                           : nothing_wrong;
}

int results(Session& /*session*/, const Options& options) {
  Store store(options.out, Store::Access::read);
  if (options.list)
    return list_runs(store, options.json);
  const Run run = run_named(store, options.run);
  if (!options.junit.empty())
    write_junit_file(store, run, options.junit);
  if (boost::iequals(options.compare, "previous") && run.id == 1)
    throw Error("run 1 has no previous run");
  if (!options.compare.empty())
    return print_comparison(store,
                            boost::iequals(options.compare, "previous") ? stored_run(store, run.id - 1)
                                                                        : run_named(store, options.compare),
                            run, options.json);
  const nlohmann::json empty = nlohmann::json::object();
  return print_run(store, run, options.json ? &empty : nullptr);
}

} // namespace shakedown
