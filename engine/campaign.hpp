#pragma once

#include "engine/pipeline.hpp"

namespace shakedown {

/// A campaign's whole history, as its store has it.
struct Summary {
  std::uint64_t seed = 0, cases = 0, checks = 0, not_run = 0;
  std::uint64_t waiting = 0; ///< hits that are not yet reduced
  std::map<std::string, CheckCounts> tallies{};
  std::vector<Finding> findings{}; ///< those that need only standard flags first
  std::vector<Finding> known_but_fixed{};
  std::optional<double> systematic_share{};
};
Summary summarise(Store& store);
/// Marks the findings that are among `known`, and tries each of those under its compiler, if there is a site that has
/// it.
void compare_with_known(Summary& summary, const std::vector<Finding>& known, Store& store, Executor* executor);

/// Generates cases until a limit is reached. The site's configs need their runtimes.
RunStatus run_campaign(Executor& executor, ProcessRunner& process_runner, Store& store, const Settings& settings,
                       const CampaignHooks& hooks);

} // namespace shakedown
