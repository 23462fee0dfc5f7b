#pragma once

#include "storage/runs.hpp"
#include "suites/suite.hpp"

#include <nlohmann/json_fwd.hpp>

namespace shakedown {

/// `typed` is a run's number, or "last" or nothing for the latest. Throws `Error`.
Run run_named(Store& store, const std::string& typed);
/// The sources, settings and expected outputs of every test in `suite`.
std::vector<std::string> list_test_files(const Suite& suite);
/// A status, a test, a config and the cause, on one line.
std::string result_line(const SuiteResult& result);
/// Prints the run's counts, its failures and their findings; with `extra`, as JSON that starts from that object.
/// Returns the exit status.
int print_run(Store& store, const Run& run, const nlohmann::json* extra);

} // namespace shakedown
