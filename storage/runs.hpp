// Runs of written tests, as the store keeps them.

#pragma once

#include "storage/store.hpp"
#include "strategies/settings.hpp"

#include <nlohmann/json_fwd.hpp>

#include <array>

namespace shakedown {

/// One invocation of `run`, with the reruns inside it.
struct Run {
  std::int64_t id = 0;
  double started = 0;        ///< Unix time
  std::uint64_t planned = 0; ///< pairs of a test and a config
  std::uint64_t seed = 0;
  std::map<std::string, std::string> suites{}; ///< absolute paths, by name
  std::vector<MatrixBlock> matrix{};
  std::string folder{},
      devices{}; ///< the working directory (a stored key, so it keeps its name), and the file of boards
  std::vector<std::string> device_tags{}, input{};
  bool is_on_farm = false; ///< it began there
  bool reduce = true;
  double compile_timeout = 0;
};

/// Oldest first.
std::vector<Run> stored_runs(Store& store);
/// The latest for an `id` of 0. Throws `Error` if there is no such run.
Run stored_run(Store& store, std::int64_t id);
/// Gives a new run its id.
void save_run(Store& store, Run& run);

/// By `Status`.
using Counts = std::array<std::uint64_t, status_count>;
struct CountRow {
  std::string suite, config;
  Counts counts{};
};
std::vector<CountRow> counts_of(Store& store, std::int64_t run);
Counts total(const std::vector<CountRow>& rows);
std::uint64_t count_tests(Store& store, std::int64_t run);
std::uint64_t count_bad(const Counts& counts);

struct StoredResult : SuiteResult {
  std::string finding{}; ///< that its failure was put down to
};
/// In the order of suite, test and config. Without `passes`, it does not take the time to read those that passed.
void for_each_result(Store& store, std::int64_t run, bool passes,
                     const std::function<void(const StoredResult&)>& visit);

/// How a test has changed under one config.
struct Difference {
  enum class Kind : std::uint8_t { newly_failing, newly_passing, flaky } kind;
  std::string suite, test, config, detail;
  std::optional<Status> status_before; ///< empty if the earlier run has no such result
};

struct RunComparison {
  std::vector<Difference> differences{};
  std::string error{};                    ///< why the runs cannot be compared; otherwise empty
  std::uint64_t missing_result_count = 0; ///< results of the later run that are `not-run` or still to do
};
/// `limit` caps each kind of difference, for each status that it starts from.
RunComparison compare_runs(Store& store, const Run& before, const Run& after, std::int64_t limit = -1);
/// An object with `before`, `after`, `not_run`, and an array for each kind of difference.
nlohmann::json comparison_to_json(const RunComparison& comparison, const Run& before, const Run& after);

/// The run as JUnit XML, with a test suite for each suite and config.
std::string junit_xml(Store& store, std::int64_t run);

} // namespace shakedown
