// What can be learnt about a difference in results when nothing proves which result is right.
//
// Most such differences are the program's own undefined or unspecified behaviour. No one sign settles that: a real
// miscompile may be cured by `-fno-strict-aliasing` too, a warning may be about code that never runs, and a sanitized
// build may be miscompiled. So the program is blamed only by a conclusive report, or by two signs of which one does not
// rest on the suspect compiler.

#pragma once

#include "oracles/guard.hpp"

namespace shakedown {

/// Each entry is a clause for a report.
struct Evidence {
  std::vector<std::string> results{};   ///< each config, and what it did
  std::vector<std::string> found{};     ///< what points to a cause
  std::vector<std::string> ruled_out{}; ///< the checks that showed nothing
  std::string program_fault{}; ///< if the program is shown to be at fault: the rule, with the line if one is known

  void add_result(const CompilerConfig& config, const Outcome& outcome);
  /// Lines for a terminal or for Markdown, each a list item.
  std::string format() const;
};

/// A program whose run under `config` has `outcome`, while a reference compiler's gives `expected`.
struct RunDifference {
  const CompilerConfig& config;
  const Subject& subject;
  const Outcome& outcome;
  const Expected& expected;
  const SanitizerGuard& guard;
};

/// Tries TSan, TySan, warnings, the flags that define behaviour, and another family's optimiser.
void gather_evidence(CompilerRegistry& registry, const RunDifference& difference, Evidence& evidence);

} // namespace shakedown
