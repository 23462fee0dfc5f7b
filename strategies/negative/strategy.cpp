// Programs that a compiler must diagnose, each with a valid twin that it must accept.

#include "strategies/strategy.hpp"
#include "findings/repro.hpp"
#include "generators/negative.hpp"
#include "oracles/program_oracle.hpp"

#include <format>

namespace shakedown {
namespace {

bool has_c11(const CompilerConfig& config) { return config.c_standard >= 201112; }

/// The config as it claims to conform to the standard that `tested` reads. GCC and Clang do so only with -pedantic, and
/// with no flag that changes the language or hides a warning. Any other compiler is taken at its config's word.
CompilerConfig conforming(const CompilerConfig& config, const CompilerConfig& tested) {
  if (config.family == Family::other)
    return config;
  Arguments flags;
  for (const Arguments& group : flag_groups(config.flags))
    if (!starts_with_any(group[0], {"-W", "-w", "-f", "-X", "-std=", "-pedantic", "--no-warnings", "-l", "-L"}) &&
        !has_property(group, FlagProperty::no_float_registers))
      flags = flags + group;
  return config.with_flags(flags + Arguments{has_c11(tested) ? "-std=c11" : "-std=c99", "-pedantic-errors"});
}

struct DiagnosticTestPair {
  std::string valid, invalid;
};

Subject subject_of(const std::string& text) {
  return {.files = {{"repro.c", text}}, .linkage = Linkage::none, .warnings = true};
}

struct DiagnosticTestResult {
  Outcome outcome;
  bool valid_twin_failed = false;
};

DiagnosticTestResult try_twins(Checker& checker, const CompilerConfig& config, const DiagnosticTestPair& twins) {
  const Outcome valid = checker.build(config, subject_of(twins.valid)).outcome;
  if (valid.verdict != Verdict::pass)
    return {valid, true};
  const Outcome invalid = checker.build(config, subject_of(twins.invalid)).outcome;
  if (invalid.verdict != Verdict::pass)
    return {invalid.verdict == Verdict::rejects_valid ? Outcome{} : invalid};
  // A warning is a diagnostic too (C11 5.1.1.3).
  if (invalid.errors.empty())
    return {{Verdict::accepts_invalid}};
  return {invalid.errors != valid.errors
              ? Outcome{}
              : Outcome{Verdict::not_run, "it says the same of a valid program: " + excerpt(valid.errors, 1)}};
}

class NegativeStrategy : public Strategy {
public:
  explicit NegativeStrategy(StrategyContext context) : context_(std::move(context)) { require_c99(context_.groups); }

  std::uint64_t cases_per_work_unit() const override { return 20; }

  std::vector<Task> tasks(std::uint64_t first, std::uint64_t count, const ScheduleHints& hints) override {
    return task_for_each_config(context_, hints, [=, this](const CompilerConfig& config) {
      WorkUnitResult result;
      for (std::uint64_t number = first; number < first + count; ++number)
        check(config, number, result);
      return result;
    });
  }

private:
  void check(const CompilerConfig& base, std::uint64_t number, WorkUnitResult& result) const {
    const auto attempt = [&, config = conforming(base, base)](const Violation& violation) {
      return try_twins(context_.registry.checker, config, {violation.valid(), violation.invalid()}).outcome;
    };
    RandomSource random_source(context_.seed, number);
    Violation violation = random_violation(random_source, number, has_c11(base));
    const Outcome outcome = attempt(violation);
    result.count({&base, base}, outcome);
    if (!is_failure(outcome.verdict))
      return;
    // It is reduced here, since its key is its rule only if its place does not matter.
    const auto offer = [&](const Violation& plainer) {
      if (plainer.setting != violation.setting && attempt(plainer).verdict == outcome.verdict)
        violation = plainer;
    };
    offer({violation.rule});
    for (std::size_t at = 0; at < violation.setting.size(); ++at) {
      Violation plainer = violation;
      plainer.setting[at] = 0;
      offer(plainer);
    }
    const std::string key = outcome.verdict == Verdict::compiler_crash ? outcome.detail
                            : violation.place().empty()                ? violation.title()
                                                                       : "code " + violation.place();
    result.hits.push_back(
        {0, number, "negative", base.label(), outcome.verdict, key, violation.invalid(), violation.valid()});
  }

  StrategyContext context_;
};

TriageResult examine_twins(const TriageRequest& triage_request) {
  Checker& checker = triage_request.registry.checker;
  const DiagnosticTestPair twins{triage_request.failure.fallback, triage_request.failure.source};
  const CompilerConfig config = conforming(triage_request.config, triage_request.config);
  const DiagnosticTestResult trial = try_twins(checker, config, twins);
  const Verdict verdict = trial.outcome.verdict;
  if (!is_failure(verdict))
    return {.cause = std::format("a {} did not happen again", verdict_name(triage_request.failure.verdict))};

  // Our rule is the first suspect, so some other compiler must bear it out.
  std::optional<CompilerConfig> reference;
  for (const CompilerConfig& reference_compiler :
       triage_request.registry.reference_compilers(config.with_flags({}), false))
    if (const CompilerConfig strict = conforming(reference_compiler, config);
        !reference && try_twins(checker, strict, twins).outcome.verdict == Verdict::pass)
      reference = strict;
  if (!reference && (verdict == Verdict::accepts_invalid || verdict == Verdict::rejects_valid))
    return {.cause = "neither GCC nor Clang accepts the valid program and diagnoses the other"};

  ReportDetails report_details{"negative", triage_request.failure.detail, "The program is valid."};
  if (!trial.valid_twin_failed) {
    report_details.control = {"valid.c", twins.valid};
    report_details.note = "The program breaks the rule that its comment names, so C11 5.1.1.3 calls for a diagnostic. "
                          "`valid.c` differs from it only in that.";
  }
  Diagnosis diagnosis{
      .reduction = {.fault = {config, subject_of(trial.valid_twin_failed ? twins.valid : twins.invalid), trial.outcome},
                    .reference = reference},
      .found_with = triage_request.config.name,
      .report_details = std::move(report_details)};
  diagnosis.releases =
      try_releases(triage_request.registry, diagnosis.reduction.fault,
                   [&](const CompilerConfig& release) { return try_twins(checker, release, twins).outcome.verdict; });
  TriageResult triage_result = conclude(triage_request, std::move(diagnosis));
  // Its script is what will try it again. That also sees a diagnostic on standard output, which the check does not.
  if (is_fixed(checker, *triage_result.finding, config))
    return {.cause = "the compiler has a diagnostic for it after all"};
  return triage_result;
}

} // namespace

StrategyDefinition negative_generator() {
  return {.name = "negative",
          .source = [](StrategyContext context) { return std::make_unique<NegativeStrategy>(std::move(context)); },
          .examine = examine_twins};
}

} // namespace shakedown
