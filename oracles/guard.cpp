#include "oracles/guard.hpp"

#include "support/strings.hpp"

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

/// The warnings, as errors, that `subject` does not draw already.
Arguments quiet_warnings(Checker& checker, const CompilerConfig& clang, Subject subject) {
  std::vector<std::string> all, quiet;
  for (const std::string& name : suspicious_warnings())
    all.insert(all.end(), {"-W" + name, "-Wno-error=" + name});
  subject.linkage = Linkage::none;
  const std::string said = checker.build(clang.with_flags(clang.flags + all), subject).outcome.errors;
  for (const std::string& name : suspicious_warnings())
    quiet.push_back((said.find(name) == std::string::npos ? "-Werror=" : "-Wno-") + name);
  return quiet;
}

/// Whether memory may be written by code that MSan has not instrumented, and so takes for uninitialised.
bool has_uninstrumented_code(const CompilerConfig& config, const Subject& subject) {
  return is_cpp(config, subject.files) || mentions(subject.files, "asm") || has_foreign_library(config);
}

} // namespace

Subject make_sanitized_subject(Subject subject) {
  subject.linkage = Linkage::hosted;
  subject.run_seconds *= 4;
  subject.compile_seconds = 0;
  subject.warnings = true;
  return subject;
}

std::string find_source_line(const std::string& report, const std::vector<SourceFile>& files) {
  std::size_t first = std::string::npos;
  std::string line;
  for (const SourceFile& file : files)
    for (std::size_t start = 0; (start = report.find(file.name + ":", start)) < first; ++start) {
      const std::size_t digits = start + file.name.size() + 1;
      const std::size_t end = std::min(report.find_first_not_of("0123456789", digits), report.size());
      if (end > digits && (start == 0 || std::string_view("/ (\n").contains(report[start - 1]))) {
        first = start;
        line = report.substr(start, end - start);
      }
    }
  return line;
}

std::string run_memcheck(Checker& checker, const CompilerConfig& compiler, const Subject& subject) {
  if (!find_program("valgrind"))
    return "";
  const Binary binary = checker.build(compiler.with_more({"-gdwarf-4"}), subject);
  if (binary.outcome.verdict != Verdict::pass)
    return "";
  const ProcessResult finished =
      checker.process_runner().run({.words = std::vector<std::string>{"valgrind", "-q", "--exit-on-first-error=yes",
                                                                      "--error-exitcode=1", binary.path()} +
                                             subject.arguments,
                                    .directory = binary.directory.path(),
                                    .input = subject.input,
                                    .seconds = 5 * subject.run_seconds,
                                    .limit_memory = false});
  const std::string line = find_source_line(finished.err, subject.files);
  return !finished.err.contains("uninitialised") || line.empty()
             ? ""
             : line + ": MSan and Valgrind report the use of an uninitialised value";
}

bool has_foreign_library(const CompilerConfig& config) {
  return !std::ranges::all_of(config.libraries(), [](const std::string& library) {
    return std::ranges::contains(Arguments{"-lc", "-lm", "-lpthread", "-ldl", "-lrt"}, library);
  });
}

std::string_view get_family_title(Family family) { return family == Family::clang ? "Clang" : "GCC"; }

SanitizerGuard::SanitizerGuard(CompilerRegistry& registry, const CompilerConfig& config, const Subject& original)
    : checker_(registry.checker), is_host_(config.target->is_host()), is_cpp_(is_cpp(config, original.files)) {
  Subject subject = make_sanitized_subject(original);
  subject.symbolize = true;
  const std::vector<CompilerConfig> compilers = registry.sanitizing_compilers(config, is_cpp_);
  for (const CompilerConfig& compiler : compilers) {
    const bool is_clang = compiler.family == Family::clang;
    const Arguments warnings = is_clang ? quiet_warnings(checker_, compiler, subject)
                                        : Arguments{"-Werror=return-type", "-Werror=uninitialized"};
    const std::size_t check_count = checks_.size();
    const std::string report =
        try_check(compiler, warnings + Arguments{"-fsanitize=address,undefined"},
                  std::format("{}'s ASan and UBSan", get_family_title(compiler.family)), subject);
    if (!report.empty() && compiler.family != config.family) {
      confirmed_report_ = report;
      return;
    }
    if (!report.empty())
      unconfirmed_reports_.push_back(report);
    if (is_clang && checks_.size() > check_count) {
      check_initialization(compiler, compilers, config, subject);
      return;
    }
  }
}

std::string SanitizerGuard::try_check(const CompilerConfig& compiler, const Arguments& flags, const std::string& name,
                                      const Subject& subject) {
  // That check takes a function defined as `f()` for another type than `f(void)`.
  const Arguments lenient(compiler.family == Family::clang && !is_cpp_ ? 1 : 0, "-fno-sanitize=function");
  CompilerConfig checked =
      compiler.with_flags(compiler.flags + flags + lenient + Arguments{"-g1", "-fno-sanitize-recover=all"});
  const Outcome outcome = checker_.check(checked, subject);
  if (outcome.verdict == Verdict::pass) {
    checks_.push_back({.config = std::move(checked), .original_result = outcome.seen});
    passed_checks_.push_back(name);
  }
  // Another target's types may make the host's view wrong, so its report only disqualifies the check.
  if (outcome.skip_reason != SkipReason::sanitizer_report || !is_host_)
    return "";
  const std::string line = find_source_line(outcome.errors, subject.files);
  return (line.empty() || outcome.detail.contains(line) ? "" : line + ": ") + outcome.detail;
}

void SanitizerGuard::check_initialization(const CompilerConfig& clang, const std::vector<CompilerConfig>& compilers,
                                          const CompilerConfig& suspect, const Subject& subject) {
  const std::string report = try_check(clang, {"-w", "-fsanitize=memory"}, "MSan", subject);
  if (report.empty())
    return;
  if (has_uninstrumented_code(suspect, subject))
    needs_memcheck_ = true;
  else if (suspect.family != Family::clang)
    confirmed_report_ = report;
  else if (compilers[0].family == Family::clang ||
           (confirmed_report_ = run_memcheck(checker_, compilers[0], subject)).empty())
    unconfirmed_reports_.push_back(report);
}

std::string SanitizerGuard::description() const { return checks_.empty() ? "nothing" : join(passed_checks_, ", and "); }

bool SanitizerGuard::accepts(const Subject& subject, const std::optional<Expected>& expected,
                             const Expected& original_expected) const {
  // The checks of the last compiler suffice.
  return std::ranges::all_of(checks_, [&](const Check& check) {
    const bool is_comparable = is_host_ && is_same_run(check.original_result, original_expected);
    return check.config.family != checks_.back().config.family ||
           checker_.check(check.config, make_sanitized_subject(subject), is_comparable ? expected : std::nullopt)
                   .verdict == Verdict::pass;
  });
}

} // namespace shakedown
