// What the abi generator's source and its inquiries share.

#pragma once

#include "generators/abi.hpp"
#include "oracles/mixed_build.hpp"
#include "strategies/strategy.hpp"

#include <span>

namespace shakedown {

/// Calls as one program. A single call has `main` in `caller.c`. Several have it in `driver.c`, which prints a dot for
/// each call that goes right.
struct CallProgram {
  Halves halves;
  std::vector<SourceFile> drivers{}; ///< compiled by the side that links
  Expected expected{};

  std::vector<SourceFile> get_files() const;
};
CallProgram make_call_program(std::span<const Call> calls, const DataModel& model);
/// Builds and runs that program.
Outcome check_calls(Checker& checker, const Pair& pair, std::span<const Call> calls);

struct ScreeningResult {
  std::vector<bool> passed{};                          ///< by call; one that has not passed must be tried alone
  std::vector<std::span<const Call>> failed_batches{}; ///< subspans that failed as one program, each before its parts
};
/// Runs the calls together, in as few programs as build and fit the target.
ScreeningResult screen_calls(Checker& checker, const Pair& pair, std::span<const Call> calls);
/// The pair without the flags that may change the ABI on purpose.
Pair with_standard_abi(Pair pair);

/// A failed call as `Failure::fallback` holds it.
struct FailedCall {
  Call call;
  Arguments callee_compiler, callee_flags;
  std::vector<Call> later_calls{}; ///< the rest of the batch, if no call fails alone

  std::string stored() const;
  static FailedCall load(const std::string& stored);
};

TriageResult examine_call(const TriageRequest& triage_request);

} // namespace shakedown
