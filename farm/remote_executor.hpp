#pragma once

#include "engine/executor.hpp"
#include "performance/compare.hpp"

namespace shakedown {

/// A site whose work is done by a farm's workers. This machine needs no compiler.
class RemoteExecutor : public Executor {
public:
  /// Drops what the campaign's last coordinator has left on the server, and notes this one in the store.
  virtual void take_over(Store& store) = 0;
  /// As `compare_configs`, for the first and the last config, on one worker that does nothing else meanwhile.
  virtual BenchReport compare(const std::vector<std::string>& workloads, const BenchSettings& settings) = 0;
};

struct FarmHooks : LocalExecutor::Hooks {
  std::function<void(const std::string&)> alarm; ///< a worker or a device has left the rotation
};

/// Has the workers probe the settings' configs. Throws `Error`.
std::unique_ptr<RemoteExecutor> join_farm(ProcessRunner& process_runner, const Settings& settings,
                                          const FarmHooks& hooks);

} // namespace shakedown
