#pragma once

#include "reducers/blame.hpp"
#include "reducers/regression.hpp"

namespace shakedown {

/// One distinct fault.
struct Finding {
  std::string id, signature;
  Verdict kind = Verdict::wrong_code; ///< how it fails
  bool is_proven = true;              ///< to be the compiler's fault
  std::string config;                 ///< the command line that first hit it
  std::string target;
  std::map<std::string, std::string> files; ///< of the repro folder

  // What tells it from other faults.
  std::string family;
  std::string cause;                        ///< the crash site or diagnostic, or the guilty pass; may be empty
  std::vector<std::string> shape;           ///< the reduced program's operators and constructs, sorted
  std::vector<std::string> affected, clean; ///< compilers, by their name for the host

  // How to try it again.
  Arguments compiler, flags, sources;
  bool only_compiles = false;
  std::string expected_output;
  int expected_status = 0;
  double run_seconds = 0;
  Arguments arguments;
  std::string input;

  bool fixed = false, known = false;
  std::uint64_t hits = 0;

  /// The verdict to report.
  Verdict get_verdict() const { return is_proven ? kind : Verdict::mismatch; }
  /// It needs only an -O level and a choice of CPU, so maintainers will care most.
  bool has_standard_flags() const;
  /// Whether it was found with that config's compiler, or its driver for C++, and target.
  bool is_of(const CompilerConfig& other) const;
};

/// What a generator that examines its own hits has to say of a fault. Such a finding is told from others by its cause
/// and shape alone, and only its script knows how to try it again.
struct ReportDetails {
  std::string generator, cause;
  std::string note; ///< a paragraph for the report
  std::vector<std::string> shape{};
  /// A like program that any working compiler takes. Given that, a diagnostic for the repro counts as a fix.
  std::optional<SourceFile> control{};
  std::string steps{}, session{}; ///< if the usual ones will not do: the body of `repro.sh`, and the report's commands
};

/// Everything known about one fault, from which its finding and its repro are written.
struct Diagnosis {
  Reduction reduction;
  std::string found_with; ///< the config before its flags were reduced
  GuiltyPass pass{};
  std::vector<Release> releases{};
  std::string emulator{}; ///< its version line
  std::string origin{};   ///< where the program came from, as a sentence
  std::optional<ReportDetails> report_details{};
  std::string assembly{}; ///< of a miscompile, if it is short
};

/// Adds the guilty pass, the affected releases, the emulator's version and the assembly.
Diagnosis diagnose(CompilerRegistry& registry, Reduction reduction, const CompilerConfig& found_with);
/// The version line of the emulator that runs the config's programs, if one does.
std::string emulator_of(ProcessRunner& process_runner, const CompilerConfig& config);
/// Empty for no program.
std::vector<std::string> shape_of(const Program* program);
Finding make_finding(const Diagnosis& diagnosis);
Finding make_finding(const Regression& regression, const std::string& origin);
/// Whether two findings most likely have one cause.
bool same_fault(const Finding& left, const Finding& right);
/// Whether `is_fixed` runs its `repro.sh`.
bool is_tried_by_script(const Finding& finding);
/// Whether `config`'s compiler, with the finding's own flags, now handles its repro as it should.
bool is_fixed(Checker& checker, const Finding& finding, const CompilerConfig& config);

} // namespace shakedown
