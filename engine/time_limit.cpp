#include "engine/time_limit.hpp"

#include <algorithm>
#include <utility>

namespace shakedown {

double get_deadline_seconds(Deadline deadline, double limit_seconds) {
  // The minimum lets a few configs finish one bundle under the shortest limit.
  const double checking_seconds = std::max(limit_seconds + 2, 6.0), grace_seconds = 20 + 0.02 * limit_seconds;
  switch (deadline) {
  case Deadline::probing: return checking_seconds / 2;
  case Deadline::planning: return limit_seconds;
  case Deadline::checking: return checking_seconds;
  case Deadline::triage: return limit_seconds + grace_seconds;
  case Deadline::reduction: return limit_seconds + 2 * grace_seconds;
  }
  std::unreachable();
}

bool is_past_deadline(Deadline deadline, const Settings& settings, double cpu_seconds) {
  const auto is_past = [&](double used_seconds, std::optional<double> limit) {
    return limit && used_seconds >= get_deadline_seconds(deadline, *limit);
  };
  return is_past(get_elapsed_seconds(settings), settings.time) || is_past(cpu_seconds, settings.cpu_time);
}

double get_elapsed_seconds(const Settings& settings) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - settings.start_time).count();
}

} // namespace shakedown
