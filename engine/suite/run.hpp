#pragma once

#include "engine/pipeline.hpp"
#include "storage/runs.hpp"
#include "suites/suite.hpp"

namespace shakedown {

/// Which tests to run. With no pattern and no concept, all.
struct Selection {
  std::vector<std::string> tests, concepts;
  std::string view; ///< empty for any that has the concept
};

/// Loads each suite, checks its views, and names it after its folder. A suite that `known` has keeps its name there,
/// and can be given by that name. Throws `Error`.
std::map<std::string, std::shared_ptr<const Suite>> load_suites(const std::vector<std::string>& paths,
                                                                std::map<std::string, std::string>& known);
/// Throws `Error` for a pattern or a concept that no suite has.
std::map<std::string, std::vector<const Test*>> select_tests(const SuiteSettings& settings, const Selection& selection);

struct SuiteRequest {
  std::map<std::string, std::vector<const Test*>> selected; ///< by suite
  bool only_failures = false;                               ///< of those that the run has
  std::function<void(const SuiteResult&)> report{};         ///< in order, one at a time
  std::function<void()> before_reducing{};                  ///< if set, nothing is reduced until the tests are done
};

struct SuiteStatus : RunStatus {
  std::uint64_t cached = 0;
};

/// Runs the tests and their strong prerequisites through the pipeline. Their results go into `run`, in place of any
/// that it has.
SuiteStatus run_suites(Executor& executor, Store& store, const Settings& settings, Run& run,
                       const SuiteRequest& request, const CampaignHooks& hooks);

} // namespace shakedown
