#pragma once

#include "oracles/compiler_registry.hpp"

namespace shakedown {

/// The guard against undefined behaviour in a program that the interpreter cannot run: warnings and sanitizers, on the
/// host. It is no proof, since they miss unsequenced writes and aliasing violations, and know only the host's types.
class SanitizerGuard {
public:
  /// Keeps the checks that can be applied to `original`, and that it passes. `config` is the suspect.
  SanitizerGuard(CompilerRegistry& registry, const CompilerConfig& config, const Subject& original);

  /// A report on the original that does not rest on the suspect's own compiler, or empty.
  const std::string& get_confirmed_report() const { return confirmed_report_; }
  /// Reports that a fault in the suspect could cause too, as its family of compilers built the sanitized program.
  const std::vector<std::string>& get_unconfirmed_reports() const { return unconfirmed_reports_; }
  /// Whether MSan has a report that uninstrumented code may explain, which `run_memcheck` can settle.
  bool needs_memcheck() const { return needs_memcheck_; }
  /// The checks that the original passes, such as "Clang's ASan and UBSan".
  const std::vector<std::string>& get_passed_checks() const { return passed_checks_; }
  std::string description() const;
  /// Whether `subject` passes the same checks. A sanitized build that gave `original_expected` for the original must
  /// also give `expected` now.
  bool accepts(const Subject& subject, const std::optional<Expected>& expected = {},
               const Expected& original_expected = {}) const;

private:
  struct Check {
    CompilerConfig config;
    Expected original_result;
  };

  /// Returns the sanitizer's report, or empty; and adds the check if the program passes it.
  std::string try_check(const CompilerConfig& compiler, const Arguments& flags, const std::string& name,
                        const Subject& subject);
  void check_initialization(const CompilerConfig& clang, const std::vector<CompilerConfig>& compilers,
                            const CompilerConfig& suspect, const Subject& subject);

  Checker& checker_;
  std::vector<Check> checks_;
  std::vector<std::string> passed_checks_, unconfirmed_reports_;
  std::string confirmed_report_;
  bool is_host_, is_cpp_, needs_memcheck_ = false;
};

/// `subject` as a sanitized build needs it: hosted, with warnings, and with more time to run.
Subject make_sanitized_subject(Subject subject);
/// The first "file:line" in a tool's `report` that names one of `files`, or empty.
std::string find_source_line(const std::string& report, const std::vector<SourceFile>& files);
/// Valgrind's report of an uninitialised value in `compiler`'s build, or empty. It sees every library's writes.
std::string run_memcheck(Checker& checker, const CompilerConfig& compiler, const Subject& subject);
/// Whether `config` links a library that the sanitizers neither instrument nor intercept.
bool has_foreign_library(const CompilerConfig& config);
/// "GCC" or "Clang".
std::string_view get_family_title(Family family);

} // namespace shakedown
