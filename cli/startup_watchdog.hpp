#pragma once

#include "engine/time_limit.hpp"

#include <condition_variable>
#include <csignal>
#include <thread>
#include <unistd.h>

namespace shakedown {

/// Interrupts a campaign that is still starting at `Deadline::triage`, as when it imports a large corpus, probes flags
/// or waits for a farm. It raises SIGTERM, which every phase answers with `Interrupted`, so create it after the
/// `ProcessRunner`.
class StartupWatchdog {
public:
  explicit StartupWatchdog(const Settings& settings)
      : thread_([this, &settings](const std::stop_token& stop) { watch_deadline(settings, stop); }) {}

  void cancel() { thread_.request_stop(); }
  bool has_expired() const { return has_expired_; }

private:
  void watch_deadline(const Settings& settings, const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(200), [&] { return stop.stop_requested(); }))
      if (is_past_deadline(Deadline::triage, settings, ProcessRunner::total_cpu_seconds())) {
        has_expired_ = true;
        kill(getpid(), SIGTERM);
        return;
      }
  }

  std::atomic<bool> has_expired_ = false;
  std::jthread thread_;
};

} // namespace shakedown
