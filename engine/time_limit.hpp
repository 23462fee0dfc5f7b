#pragma once

#include "engine/settings.hpp"

namespace shakedown {

/// The points at which `--time` and `--cpu-time` stop each phase of a run, in order.
enum class Deadline : std::uint8_t {
  probing,   ///< configs that are not yet probed are left out
  planning,  ///< the limit itself: no further bundle starts
  checking,  ///< a bundle gets no further task
  triage,    ///< no further hit is taken
  reduction, ///< the reduction under way stops
};

/// Seconds from the start of the command, for a limit of `limit_seconds`.
double get_deadline_seconds(Deadline deadline, double limit_seconds);
/// Whether the wall time since `settings.start_time`, or `cpu_seconds`, has reached `deadline`.
bool is_past_deadline(Deadline deadline, const Settings& settings, double cpu_seconds);
/// Wall time since `settings.start_time`.
double get_elapsed_seconds(const Settings& settings);

} // namespace shakedown
