#pragma once

#include "oracles/compiler_registry.hpp"

#include <chrono>
#include <cstdio>
#include <functional>

namespace shakedown {

/// What a command runs in: the sandbox, its threads, and standard error.
class Session {
public:
  Session();
  ~Session();

  /// Starts the sandbox and the threads. `jobs` of 0 means one for each CPU. A second call does nothing.
  CompilerRegistry& start(std::size_t jobs, double compile_timeout = 0);
  /// Gives the lab the devices of that file, if one is named, and returns their targets.
  std::vector<std::string> use_devices(const std::string& file, const std::vector<std::string>& tags,
                                       const DevicePool::Report& report = {},
                                       std::function<bool(const std::string&)> is_out = {});
  /// Throws `Error` if there are devices, and none of these configs would run on them.
  void require_devices_used(const std::vector<CompilerConfig>& configs) const;
  CompilerRegistry& registry() const;
  std::size_t jobs() const;
  /// Runs `work` with the session's threads at its disposal.
  void with_threads(const std::function<void()>& work);

  /// These go to standard error, from any thread. A status is one live line on a terminal, and elsewhere a log line
  /// now and then.
  void log(const std::string& line);
  std::function<void(const std::string&)> get_logger() {
    return [this](const std::string& line) { log(line); };
  }
  void status(const std::string& line);
  void log_to(const fs::path& path);

private:
  struct Machinery;
  std::unique_ptr<Machinery> machinery_;
  std::vector<std::string> device_targets_;
  std::mutex mutex_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_;
  bool is_terminal_, status_showing_ = false;
  std::chrono::steady_clock::time_point last_status_ = std::chrono::steady_clock::now();
};

} // namespace shakedown
