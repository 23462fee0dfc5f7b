#pragma once

#include "oracles/compiler_registry.hpp"

namespace shakedown {

/// What a reference compiler makes of a program.
struct ReferenceRun {
  CompilerConfig config;
  Outcome outcome;                ///< of its run, or of its build if that failed
  bool is_repeatable = true;      ///< a second run gave the same result
  bool ignores_attribute = false; ///< it skipped an attribute that may change the program's meaning

  bool has_run() const { return outcome.verdict == Verdict::pass || is_miscompile(outcome.verdict); }
};

/// Builds `subject` and runs it twice, since output that holds a time or an address would differ under any config.
ReferenceRun run_reference(Checker& checker, const CompilerConfig& reference, const Subject& subject);

/// Whether the two are one compiler, and so are likely to share any fault: one family, major release and target.
bool is_same_compiler(const CompilerConfig& left, const CompilerConfig& right);

} // namespace shakedown
