#pragma once

#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "engine/notices.hpp"
#include "engine/pipeline.hpp"

namespace shakedown {

/// A campaign file, if `is_file_named`, with the options over it.
Settings settings_of(const Options& options, bool is_file_named = true);

/// What `fuzz` and `run` work with: the site, the store, the boards and the notices.
class OpenCampaign {
public:
  /// Proves the configs before it touches the campaign's folder. `known` findings cause no notice.
  OpenCampaign(Session& session, Settings settings, std::vector<Finding> known = {},
               decltype(StrategyContext::trace) trace = {});

  /// Starts the session as such a campaign needs it.
  static CompilerRegistry& start(Session& session, const Settings& settings);
  /// Runs `work` with the session's threads, and says how it ended.
  RunStatus run(const std::function<RunStatus(const CampaignHooks&)>& work);

  const Settings& settings() const { return settings_; }
  CompilerRegistry& registry() { return registry_; }
  Executor& executor() { return *executor_; }
  Store& store() { return *store_; }

private:
  std::vector<CompilerConfig> probe_configs();
  void use_devices();
  void notify_failure(const std::function<void()>& work);

  Session& session_;
  Settings settings_;
  std::vector<Finding> known_;
  std::vector<std::string> skipped_configs_; ///< not probed within the time limit
  CompilerRegistry& registry_;
  Notifier notifier_;
  std::optional<Store> store_;
  std::unique_ptr<Executor> executor_;
};

} // namespace shakedown
