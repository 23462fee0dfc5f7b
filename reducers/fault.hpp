#pragma once

#include "oracles/program_oracle.hpp"

namespace shakedown {

/// A failure to hold on to while the program or the config changes.
struct Fault {
  CompilerConfig config;
  Subject subject;
  Outcome outcome;
  std::optional<Expected> expected{}; ///< for a miscompile
  int retries = 0;

  /// Whether `other` is this same failure: the same verdict, and the same crash site, diagnostic or signal.
  bool matches(const Outcome& other) const {
    return other.verdict == outcome.verdict && other.detail == outcome.detail;
  }

  /// Checks until the failure shows or the retries are used up.
  Outcome check(Checker& checker, const CompilerConfig& other, const Subject& candidate,
                const std::optional<Expected>& right) const {
    Outcome seen;
    for (int tries = 0; tries <= retries && seen.verdict == Verdict::pass; ++tries)
      seen = is_miscompile(outcome.verdict) ? checker.check(other, candidate, right)
                                            : checker.build(other, candidate).outcome;
    return seen;
  }
  Outcome check(Checker& checker, const CompilerConfig& other) const {
    return check(checker, other, subject, expected);
  }

  /// Leaves the boards if the fault shows without them. That is far quicker, and whoever reads the report can follow.
  void prefer_emulator(Checker& checker) {
    if (!config.target->devices || (!config.target->is_host() && config.runner().empty()))
      return;
    Target emulated = *config.target;
    emulated.devices.reset();
    CompilerConfig other = config;
    other.target = std::make_shared<const Target>(std::move(emulated));
    if (matches(check(checker, other)))
      config = std::move(other);
  }
};

/// The failure that `oracle_result` found in `subject` under `config`.
inline Fault make_fault(const CompilerConfig& config, Subject subject, const OracleResult& oracle_result, int retries) {
  subject.run_seconds = oracle_result.run_seconds;
  return {.config = oracle_result.failing_reference.value_or(config),
          .subject = std::move(subject),
          .outcome = oracle_result.outcome,
          .expected = oracle_result.expected,
          .retries = retries};
}

} // namespace shakedown
