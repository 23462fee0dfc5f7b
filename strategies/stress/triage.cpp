// From the size at which a ladder broke, or grew steep, to a finding.

#include "findings/repro.hpp"
#include "reducers/flags.hpp"
#include "strategies/stress/scaling_test.hpp"

#include <cmath>
#include <format>

namespace shakedown {
namespace {

std::string timing_steps(const CompilerConfig& config, const ScalingTest& scaling_test) {
  const Arguments arguments = build_arguments(config, {.files = {}, .linkage = Linkage::none}, {"sized.c"});
  return std::format(R"sh(
# repro.c is four times the size of smaller.c. Each try must show it, since one could be noise.
for _ in 1 2 3; do
  for name in smaller repro; do
    cp $name.c sized.c
    # shellcheck disable=SC3045 # every shell has -t
    (ulimit -t {} && env time -f '%U %S' -o $name.time timeout -k 1 600 "$@" {}) >log 2>&1
    status=$?
    [ $name = repro ] || [ "$status" = 0 ] || exit 125
  done
  tail -qn 1 smaller.time repro.time | awk '{{ took[NR] = $1 + $2 }} END {{
    print "CPU seconds: " took[1] ", and at four times the size " took[2]
    exit took[2] < {} * took[1] || took[2] < {:g}
  }}' && continue
  [ "$status" = 0 ] && exit 0
  exit 125
done
exit 1
)sh",
                     std::ceil(scaling_test.time_limit()),
                     join_words(std::vector<std::string>(config.command_templates ? 0 : 1, "-w") + arguments),
                     still_steep_ratio, scaling_test.long_time() / 2);
}

TriageResult examine_growth(const TriageRequest& triage_request, const ScalingFailure& scaling_failure) {
  Checker& checker = triage_request.registry.checker;
  const CompilerConfig& config = triage_request.config;
  const ScalingTest scaling_test(checker, scaling_failure.growth, config);
  std::optional<ScalingTest::Timing> timing;
  for (int tries = 0; tries < 2; ++tries)
    if (!scaling_test.is_steep(timing = scaling_test.time(scaling_failure.size), steep_ratio))
      return {.cause = "compile time did not grow as steeply again"};
  Fault fault{config, scaling_test.subject(scaling_failure.size), {Verdict::compiler_hang}};
  fault.subject.linkage = Linkage::none;
  ReportDetails report_details{
      "stress", scaling_failure.cause(fault.outcome),
      std::format("`smaller.c` is the same program with N = {}, a quarter of the size. The times are CPU "
                  "time, and the larger was at least {} times the smaller on each of three tries.",
                  scaling_failure.size / 4, steep_ratio)};
  report_details.control = {"smaller.c", scaling_failure.growth.text(scaling_failure.size / 4)};
  report_details.steps = timing_steps(config, scaling_test);
  for (const auto& [name, seconds] : {std::pair("smaller.c", timing->small), std::pair("repro.c", timing->large)})
    report_details.session += std::format("$ time {}\n{}{:.2f} s\n",
                                          join_words(config.compiler + build_arguments(config, fault.subject, {name})),
                                          seconds >= scaling_test.time_limit() ? "stopped after " : "", seconds);
  const auto verdict_of = [&](const CompilerConfig& release) {
    const auto other = triage_request.search.is_over()
                           ? std::nullopt
                           : ScalingTest(checker, scaling_failure.growth, release).time(scaling_failure.size);
    return !other                                            ? Verdict::not_run
           : scaling_test.is_steep(other, still_steep_ratio) ? Verdict::compiler_hang
                                                             : Verdict::pass;
  };
  return conclude(triage_request, {.reduction = {fault},
                                   .found_with = config.name,
                                   .releases = try_releases(triage_request.registry, fault, verdict_of),
                                   .report_details = std::move(report_details)});
}

/// About the smallest size at which the fault shows every time, and the largest that was seen to pass, or 0.
std::pair<std::uint64_t, std::uint64_t> narrow(const TriageRequest& triage_request, const ScalingTest& scaling_test,
                                               std::uint64_t size, Verdict verdict) {
  const auto shows = [&](const Outcome& outcome, std::uint64_t at) {
    return outcome.verdict == verdict && scaling_test.is_fault(outcome, at);
  };
  std::uint64_t low = 0, high = size, passed = 0;
  while (high - low > std::max<std::uint64_t>(high / 16, 1) && !triage_request.search.is_over()) {
    const std::uint64_t middle = low + (high - low) / 2;
    const Outcome outcome = scaling_test.check(middle);
    (shows(outcome, middle) ? high : low) = middle;
    passed = outcome.verdict == Verdict::pass ? middle : passed;
  }
  // Where a stack ends varies with the environment and from run to run.
  if (verdict == Verdict::compiler_crash)
    high = std::min(size, high + high / 8);
  return {shows(scaling_test.check(high), high) ? high : size, passed};
}

TriageResult examine_break(const TriageRequest& triage_request, const ScalingFailure& scaling_failure) {
  Checker& checker = triage_request.registry.checker;
  const ScalingTest scaling_test(checker, scaling_failure.growth, triage_request.config);
  const Verdict verdict = triage_request.failure.verdict;
  const auto [size, passed] = narrow(triage_request, scaling_test, scaling_failure.size, verdict);
  Fault fault{triage_request.config, scaling_test.subject(size), {verdict}, Expected{}};
  if (!is_miscompile(verdict) && verdict != Verdict::link_failure)
    fault.subject.linkage = Linkage::none;
  fault.outcome = fault.check(checker, fault.config);
  if (fault.outcome.verdict != verdict || !scaling_test.is_fault(fault.outcome, size))
    return {.cause = std::format("a {} did not happen again", verdict_name(verdict))};
  if (is_miscompile(verdict)) {
    const std::vector<CompilerConfig> reference_compilers =
        triage_request.registry.reference_compilers(fault.config, false);
    if (std::ranges::count_if(reference_compilers, [&](const CompilerConfig& reference_compiler) {
          return is_miscompile(fault.check(checker, reference_compiler).verdict);
        }) > 1)
      return {.cause = "it fails under GCC and Clang at -O0 too, so it may be too large for the stack"};
  }
  reduce_flags(checker, fault);

  ReportDetails report_details{"stress", scaling_failure.cause(fault.outcome),
                               passed == 0 ? std::format("It fails with N = {}.", size)
                                           : std::format("It fails with N = {}, and works with N = {}.", size, passed)};
  if (size <= scaling_failure.growth.axis->minimum)
    report_details.note += " That is within the translation limits of C11 5.2.4.1.";
  else if (passed > 0 && fault.subject.linkage == Linkage::none)
    report_details.control = {"smaller.c",
                              scaling_failure.growth.text(1)}; // a fix may be to set a limit well below what works now
  if (verdict == Verdict::compiler_crash && !names_its_site(fault.outcome))
    fault.outcome.detail.clear();
  const auto verdict_of = [&, size = size](const CompilerConfig& release) {
    const Outcome outcome = fault.check(checker, release);
    return scaling_test.is_fair_limit(outcome, size) ? Verdict::pass : outcome.verdict;
  };
  return conclude(triage_request, {.reduction = {fault, "the loop in `main`, which works out the same result"},
                                   .found_with = triage_request.config.name,
                                   .releases = try_releases(triage_request.registry, fault, verdict_of),
                                   .emulator = emulator_of(checker.process_runner(), fault.config),
                                   .report_details = std::move(report_details)});
}

} // namespace

TriageResult examine_rung(const TriageRequest& triage_request) {
  const std::optional<ScalingFailure> scaling_failure = ScalingFailure::load(triage_request.failure.fallback);
  if (!scaling_failure)
    return {.cause = "this shakedown does not have its axis"};
  return scaling_failure->is_steep ? examine_growth(triage_request, *scaling_failure)
                                   : examine_break(triage_request, *scaling_failure);
}

} // namespace shakedown
