#pragma once

#include "strategies/strategy.hpp"

namespace shakedown {

/// Runs the tests that each bundle's advice names, from the suites of the settings. Throws `Error`.
std::unique_ptr<Strategy> make_suite_strategy(StrategyContext context);

} // namespace shakedown
