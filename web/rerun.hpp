#pragma once

#include "support/arguments.hpp"

#include <mutex>
#include <optional>
#include <thread>

namespace shakedown {

/// This same program as a child, one at a time. It is stopped as by Ctrl-C, so that a suite's `after` commands run,
/// and it is stopped too when this process ends in any way. Thread-safe.
class Rerun {
public:
  struct State {
    std::uint64_t number = 0;      ///< 0 before the first
    std::string title{}, output{}; ///< the end of a long output
    std::optional<int> status{};   ///< once it has ended
  };

  ~Rerun() { stop(); }
  /// Throws `Error` while the last one runs.
  void start(const std::string& title, const Arguments& arguments);
  void stop();
  State state();

private:
  void attend(Arguments arguments);

  std::mutex mutex_;
  State state_;
  int child_ = 0;
  bool is_stopped_ = false;
  std::jthread thread_;
};

} // namespace shakedown
