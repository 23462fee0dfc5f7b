// What the stress generator's source and its inquiries share: one program under one config, at one size after another.

#pragma once

#include "generators/stress.hpp"
#include "strategies/strategy.hpp"

namespace shakedown {

/// Compile time is superlinear if four times the size takes this many times as long, in CPU time. Linear growth gives
/// 4 and quadratic 16, so that the noise of a loaded machine would have to be 2.5-fold, on every try.
constexpr double steep_ratio = 10;
/// Once that has been seen, a later try need only show this.
constexpr double still_steep_ratio = 7;

class ScalingTest {
public:
  ScalingTest(Checker& checker, Growth growth, CompilerConfig config)
      : checker_(checker), growth_(std::move(growth)), config_(std::move(config)) {}

  Subject subject(std::uint64_t size) const;
  /// Compiles, links and runs. `compile_seconds` leaves out the link.
  Outcome check(std::uint64_t size) const;
  /// Whether the outcome is a compiler's right: a clean refusal of what is beyond the standard's limits.
  bool is_fair_limit(const Outcome& outcome, std::uint64_t size) const;
  bool is_fault(const Outcome& outcome, std::uint64_t size) const {
    return is_failure(outcome.verdict) && !is_fair_limit(outcome, size);
  }

  struct Timing {
    double small, large; ///< seconds at a quarter of the size, and at the size
  };
  /// Empty unless both sizes compile, or the larger is still at work when its time is up.
  std::optional<Timing> time(std::uint64_t size) const;
  bool is_steep(const std::optional<Timing>& timing, double ratio) const {
    return timing && timing->large >= ratio * timing->small && timing->large >= long_time() / 2;
  }
  /// Seconds after which a compiler is stopped, and after which growth is clear enough to go no further.
  double time_limit() const { return checker_.compile_limit({}); }
  double long_time() const { return std::min(1.0, time_limit() / 5); }
  /// Whether the compiler was at work, and not asleep, for all of its time.
  bool ran_out_of_time(const Outcome& outcome) const {
    return outcome.verdict == Verdict::compiler_hang && outcome.compile_seconds >= time_limit() / 2;
  }

private:
  Binary compile(std::uint64_t size) const;

  Checker& checker_;
  Growth growth_;
  CompilerConfig config_;
};

/// Where a ladder broke, as `Failure::fallback` holds it.
struct ScalingFailure {
  Growth growth;
  std::uint64_t size;
  bool is_steep; ///< else it fails there

  std::string stored() const;
  /// Empty if there is no such axis any more.
  static std::optional<ScalingFailure> load(const std::string& stored);
  /// What tells this fault from others.
  std::string cause(const Outcome& outcome) const;
};

/// Whether a crash says where it happened. One that has run out of stack does not, and ends anywhere.
bool names_its_site(const Outcome& outcome);

TriageResult examine_rung(const TriageRequest& triage_request);

} // namespace shakedown
