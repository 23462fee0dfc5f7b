#pragma once

#include <cstdint>
#include <string>

namespace shakedown {

enum class Verdict : std::uint8_t {
  pass,
  wrong_code,
  run_crash,
  run_hang,
  compiler_crash,
  compiler_hang,
  rejects_valid,
  accepts_invalid, ///< it says nothing about a program that it must diagnose
  link_failure,
  regression, ///< it is right, but costs more than under another config
  not_run,    ///< the environment failed, which says nothing about the compiler
  mismatch,   ///< reported in place of a failure when nothing proves that the compiler is at fault
};

std::string_view verdict_name(Verdict verdict);
Verdict parse_verdict(std::string_view name);

constexpr bool is_failure(Verdict verdict) { return verdict != Verdict::pass && verdict != Verdict::not_run; }
/// The compiler made a binary, and the binary misbehaves.
constexpr bool is_miscompile(Verdict verdict) { return verdict >= Verdict::wrong_code && verdict <= Verdict::run_hang; }

/// What a correct run does.
struct Expected {
  std::string output;
  int exit_status = 0;

  bool operator==(const Expected&) const = default;
};

/// A run that calls `abort` has this exit status.
constexpr int abort_status = 134;

/// The causes of `Verdict::not_run` that callers act on.
enum class SkipReason : std::uint8_t { other, sanitizer_report, illegal_instruction, missing_library_function };

struct Outcome {
  Verdict verdict = Verdict::pass;
  /// What tells this failure from others with its verdict: a crash site, a diagnostic, a signal, or why it did not run.
  std::string detail{};
  Expected seen{};
  std::string errors{}; ///< standard error of the step that failed
  double compile_seconds = 0, run_seconds = 0;
  SkipReason skip_reason = SkipReason::other;

  /// One line for people, such as `printed "16"`.
  std::string summary() const;
  /// The same without the verdict's name, for a result that may be no fault of the compiler.
  std::string describe() const;
};

/// Whether two runs count as equal. `abort` may lose buffered output, so aborted runs are equal whatever they printed.
constexpr bool is_same_run(const Expected& left, const Expected& right) {
  return left.exit_status == right.exit_status && (left.exit_status == abort_status || left.output == right.output);
}
/// Whether two checks ended alike: with equal runs, or with the same verdict other than `pass`.
constexpr bool is_same_result(const Outcome& left, const Outcome& right) {
  const auto has_exited = [](const Outcome& outcome) {
    return outcome.verdict == Verdict::pass || (outcome.verdict == Verdict::wrong_code && outcome.detail.empty());
  };
  return has_exited(left) && has_exited(right) ? is_same_run(left.seen, right.seen) : left.verdict == right.verdict;
}

} // namespace shakedown
