#pragma once

// A harvested test that fails on a target whose data model differs from the harvesting host's skips itself. It cannot
// tell whether that difference is the cause, but `ProgramOracle` can: it computes the correct result for the target.

#include "oracles/compiler_registry.hpp"
#include "suites/trial.hpp"

namespace shakedown {

/// Returns `result` unchanged unless it is such a skip, from the latest attempt of `trial`. The skip stands if a
/// correct compiler fails the same checks, or if the failing cases have undefined behaviour on the target. Otherwise
/// the result is `failed`, with a suspect, or `not_run` if there is no reference result.
TestResult verify_data_model_skip(CompilerRegistry& registry, const CompilerConfig& base_config,
                                  const TestAttempt& trial, TestResult result);

} // namespace shakedown
