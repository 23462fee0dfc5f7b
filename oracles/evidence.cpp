#include "oracles/evidence.hpp"

#include "support/strings.hpp"

#include <algorithm>
#include <format>
#include <regex>
#include <sstream>

namespace shakedown {
namespace {

/// A flag that gives one meaning to what the standard leaves undefined or open.
struct DefiningFlag {
  std::string_view flag, behaviour;
  std::optional<Family> family{}; ///< if only one has it
};

constexpr std::string_view no_strict_aliasing = "-fno-strict-aliasing";
constexpr std::array<DefiningFlag, 12> defining_flags{{
    {no_strict_aliasing, "an access to an object as another type"},
    {"-fwrapv", "signed overflow"},
    {"-fno-delete-null-pointer-checks", "a null pointer where one is not allowed"},
    {"-ffp-contract=off", "whether floating-point operations are fused"},
    {"-frounding-math", "a rounding mode that changes without FENV_ACCESS"},
    {"-fno-finite-loops", "a loop that has no side effect and does not end"},
    {"-ftrivial-auto-var-init=zero", "an uninitialised variable"},
    {"-fno-builtin", "library calls that the compiler may fold or remove"},
    {"-fno-lifetime-dse", "an object's contents outside its lifetime", Family::gcc},
    {"-fno-aggressive-loop-optimizations", "a loop that overflows, or leaves its array", Family::gcc},
    {"-fno-allocation-dce", "allocations that the compiler may elide", Family::gcc},
    {"-fno-strict-return", "a function that returns no value", Family::clang},
}};

enum class OptimiserEffect : std::uint8_t { unknown, none, different_change, same_change };

class EvidenceCollector {
public:
  EvidenceCollector(CompilerRegistry& registry, const RunDifference& difference, Evidence& evidence)
      : registry_(registry), config_(difference.config), subject_(difference.subject), difference_(difference),
        is_cpp_(is_cpp(config_, subject_.files)), evidence_(evidence) {}

  void collect() {
    std::vector<std::string> reports = difference_.guard.get_unconfirmed_reports();
    evidence_.ruled_out.append_range(difference_.guard.get_passed_checks());
    if (difference_.guard.needs_memcheck())
      check_initialization();
    if (evidence_.program_fault.empty() && config_.target->is_host())
      check_threads(reports);
    if (evidence_.program_fault.empty())
      check_warnings(reports);
    if (!evidence_.program_fault.empty())
      return;

    const std::optional<DefiningFlag> cure = find_cure();
    const OptimiserEffect effect = check_independent_optimiser();
    // TySan also reports some valid programs, so it counts only where the optimiser has used the aliasing rules.
    const std::string aliasing = config_.target->is_host() ? check_types() : "";
    const bool needs_aliasing = !aliasing.empty() && cure && cure->flag == no_strict_aliasing;
    if (needs_aliasing)
      reports.insert(reports.begin(), aliasing);
    else if (!aliasing.empty())
      evidence_.found.push_back(aliasing + ", which may be unrelated");
    evidence_.found.append_range(reports);

    const bool other_changes = effect == OptimiserEffect::same_change || effect == OptimiserEffect::different_change;
    if ((needs_aliasing && config_.family != Family::clang) || (!reports.empty() && other_changes))
      evidence_.program_fault = "undefined behaviour: " + reports[0];
    else if (cure && effect == OptimiserEffect::same_change)
      evidence_.program_fault = std::format(
          "undefined or unspecified behaviour: the result depends on {}. GCC and Clang change it alike when they "
          "optimise, and {} cures that; no tool names the line",
          cure->behaviour, cure->flag);
  }

private:
  /// The report of the sanitizer `name` that starts with `heading`; empty if there is none, and no value if it cannot
  /// run.
  std::optional<std::string> run_sanitizer(const CompilerConfig& compiler, const std::string& name,
                                           std::string_view heading) {
    Subject subject = make_sanitized_subject(subject_);
    subject.symbolize = true;
    const Binary binary = registry_.checker.build(compiler.with_more({"-fsanitize=" + name, "-g1", "-w"}), subject);
    if (binary.outcome.verdict != Verdict::pass)
      return std::nullopt;
    const Outcome outcome = registry_.checker.run(compiler.with_more({"-fsanitize=" + name}), binary, subject);
    const std::size_t start = outcome.errors.find(heading);
    if (start == std::string::npos)
      return outcome.verdict == Verdict::pass ? std::optional<std::string>("") : std::nullopt;
    const std::string report = outcome.errors.substr(start), line = find_source_line(report, subject.files);
    const std::size_t end = std::min({report.find('\n'), report.find(" ("), report.find(" on address")});
    return (line.empty() ? "" : line + ": ") + report.substr(0, end);
  }

  void check_initialization() {
    const CompilerConfig compiler = registry_.sanitizing_compilers(config_, is_cpp_).at(0);
    const std::string report = run_memcheck(registry_.checker, compiler, make_sanitized_subject(subject_));
    if (report.empty())
      evidence_.found.emplace_back("a report of MSan that Valgrind does not confirm, as uninstrumented code causes");
    else if (compiler.family != config_.family)
      evidence_.program_fault = "undefined behaviour: " + report;
    else
      evidence_.found.push_back(report);
  }

  void check_threads(std::vector<std::string>& reports) {
    if (std::ranges::none_of(std::vector<std::string>{"thread", "thrd_", "async", "omp "},
                             [&](const std::string& word) { return mentions(subject_.files, word); }))
      return;
    for (const CompilerConfig& compiler : registry_.sanitizing_compilers(config_, is_cpp_)) {
      const std::optional<std::string> report = run_sanitizer(compiler, "thread", "ThreadSanitizer: data race");
      if (!report)
        continue;
      if (report->empty())
        evidence_.ruled_out.emplace_back("TSan");
      else if (compiler.family != config_.family && !has_foreign_library(config_) && !mentions(subject_.files, "omp "))
        evidence_.program_fault = "undefined behaviour: " + *report;
      else
        reports.push_back(*report);
      return;
    }
  }

  std::string check_types() {
    for (const CompilerConfig& compiler : registry_.sanitizing_compilers(config_, is_cpp_))
      if (compiler.family == Family::clang)
        if (const auto report = run_sanitizer(compiler, "type", "TypeSanitizer: ")) {
          if (report->empty())
            evidence_.ruled_out.emplace_back("TySan");
          return *report;
        }
    return "";
  }

  void check_warnings(std::vector<std::string>& reports) {
    // The first group is undefined wherever it runs. The second only suggests undefined behaviour.
    static const std::regex warning(
        R"(: warning: (.*) \[-W(?:(sequence-point|unsequenced|odr|lto-type-mismatch)|aggressive-loop-optimizations|)"
        R"(array-bounds|clobbered|dangling[\w-]*|free-nonheap-object|nonnull|null-dereference|restrict|)"
        R"(return-local-addr|return-stack-address|return-type|strict-aliasing|tautological-undefined-compare|)"
        R"(uninitialized|use-after-free|varargs)=?\]$)");
    const std::size_t report_count = reports.size();
    bool has_compiled = false;
    Subject subject = make_sanitized_subject(subject_);
    for (const CompilerConfig& reference_compiler : registry_.reference_compilers(config_, is_cpp_)) {
      Arguments flags{"-O2", "-Wall"};
      if (reference_compiler.family == Family::gcc)
        flags = flags + Arguments{"-Wclobbered"} + Arguments(subject.files.size() > 1 ? 1 : 0, "-flto");
      const Outcome built =
          registry_.checker.build(make_permissive(reference_compiler, is_cpp_).with_more(flags), subject).outcome;
      has_compiled |= built.verdict == Verdict::pass;
      std::istringstream lines(built.errors);
      for (std::string line; std::getline(lines, line) && reports.size() < report_count + 3;) {
        std::smatch match;
        const std::string location = find_source_line(line, subject.files);
        if (location.empty() || line.size() > 1000 || !std::regex_search(line, match, warning))
          continue;
        reports.push_back(
            std::format("{}: {} warns: {}", location, get_family_title(reference_compiler.family), match.str(1)));
        if (match[2].matched && reference_compiler.family != config_.family)
          evidence_.program_fault = "undefined behaviour: " + reports.back();
      }
    }
    if (has_compiled && reports.size() == report_count)
      evidence_.ruled_out.emplace_back("warnings about undefined behaviour");
  }

  Verdict check_with(const Arguments& flags) {
    return registry_.checker.check(config_.with_more(flags), subject_, difference_.expected).verdict;
  }

  std::optional<DefiningFlag> find_cure() {
    if (config_.family == Family::other)
      return std::nullopt;
    std::vector<DefiningFlag> candidates;
    Arguments flags;
    for (const DefiningFlag& candidate : defining_flags)
      if (candidate.family.value_or(config_.family) == config_.family) {
        candidates.push_back(candidate);
        flags.emplace_back(candidate.flag);
      }
    // One check rules out all of them, unless this release lacks one.
    if (!is_miscompile(check_with(flags))) {
      flags.clear();
      for (const DefiningFlag& candidate : candidates) {
        const Verdict verdict = check_with({std::string(candidate.flag)});
        if (verdict == Verdict::pass) {
          evidence_.found.push_back(std::format("{} cures it, which suggests {}", candidate.flag, candidate.behaviour));
          return candidate;
        }
        if (is_miscompile(verdict))
          flags.emplace_back(candidate.flag);
      }
    }
    if (!flags.empty())
      evidence_.ruled_out.push_back("a cure by any of " + join(flags, " "));
    return std::nullopt;
  }

  OptimiserEffect check_independent_optimiser() {
    for (const CompilerConfig& reference_compiler : registry_.reference_compilers(config_, is_cpp_)) {
      if (reference_compiler.family == config_.family)
        continue;
      const CompilerConfig plain = make_permissive(reference_compiler, is_cpp_);
      const Arguments cpu_flags = reference_compiler.target->name == config_.target->name
                                      ? select_flags(config_.flags, FlagProperty::selects_cpu)
                                      : std::vector<std::string>{};
      const CompilerConfig optimising = plain.with_more(Arguments{"-O2"} + cpu_flags);
      const Outcome before = registry_.checker.check(plain, subject_),
                    after = registry_.checker.check(optimising, subject_);
      if (before.verdict != Verdict::pass || (after.verdict != Verdict::pass && !is_miscompile(after.verdict)))
        continue;
      if (is_same_result(before, after)) {
        evidence_.ruled_out.push_back(
            std::format("a change when {} optimises", get_family_title(reference_compiler.family)));
        return OptimiserEffect::none;
      }
      evidence_.found.push_back(std::format("{} changes the result too when it optimises: at -O2 it {}",
                                            get_family_title(reference_compiler.family), after.describe()));
      return is_same_result(after, difference_.outcome) ? OptimiserEffect::same_change
                                                        : OptimiserEffect::different_change;
    }
    return OptimiserEffect::unknown;
  }

  CompilerRegistry& registry_;
  const CompilerConfig& config_;
  const Subject& subject_;
  const RunDifference& difference_;
  bool is_cpp_;
  Evidence& evidence_;
};

} // namespace

void Evidence::add_result(const CompilerConfig& config, const Outcome& outcome) {
  results.push_back(std::format("{}: {}", config.label(), outcome.describe()));
}

std::string Evidence::format() const {
  std::string text;
  for (const std::string& result : results)
    text += std::format("- {}\n", result);
  for (const std::string& observation : found)
    text += std::format("- Found: {}.\n", observation);
  if (!ruled_out.empty())
    text += std::format("- Ruled out: {}.\n", join(ruled_out, "; "));
  return text;
}

void gather_evidence(CompilerRegistry& registry, const RunDifference& difference, Evidence& evidence) {
  EvidenceCollector(registry, difference, evidence).collect();
}

} // namespace shakedown
