#pragma once

#include "engine/settings.hpp"
#include "support/process_runner.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace shakedown {

struct Notice {
  std::string event; ///< "finding", "quarantine", "stalled", "ended" or "lock"
  std::string subject, text{};
  std::string zip_name{}, zip{}; ///< attached to a mail
};

/// Sends notices by whatever means the settings name, which may be none. Thread-safe.
///
/// A notice that cannot be sent is logged, and stops nothing. Beyond the hourly limit notices are only counted, and the
/// next one says how many were; the end of a campaign is always sent.
class Notifier {
public:
  Notifier(ProcessRunner& process_runner, NoticeSettings settings, std::string campaign,
           std::function<void(const std::string&)> log);

  void send(Notice notice);
  /// Sends "stalled" if this is not called again in time.
  void still_alive();

private:
  using Clock = std::chrono::steady_clock;
  void watch(const std::stop_token& stop);
  void deliver(const Notice& notice);

  ProcessRunner& process_runner_;
  NoticeSettings settings_;
  std::string campaign_;
  std::function<void(const std::string&)> log_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Clock::time_point> sent_; ///< in the last hour
  std::uint64_t held_back_ = 0, signs_of_life_ = 0;
  std::jthread watcher_;
};

} // namespace shakedown
