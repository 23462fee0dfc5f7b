#pragma once

#include <mutex>

namespace shakedown {

/// Calls `function` while holding `mutex`, and returns a copy of its result.
template <class Function>
auto with_lock(std::mutex& mutex, Function function) {
  const std::scoped_lock lock(mutex);
  return function();
}

} // namespace shakedown
