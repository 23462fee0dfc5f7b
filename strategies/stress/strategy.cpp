// Each case is one program that grows until the compiler breaks, refuses it, or takes long.

#include "strategies/stress/scaling_test.hpp"

#include <utility>

namespace shakedown {
namespace {

class StressStrategy : public Strategy {
public:
  explicit StressStrategy(StrategyContext context) : context_(std::move(context)) { require_c99(context_.groups); }

  std::uint64_t cases_per_work_unit() const override { return 1; }

  std::vector<Task> tasks(std::uint64_t first, std::uint64_t /*count*/, const ScheduleHints& hints) override {
    return task_for_each_config(context_, hints,
                                [=, this](const CompilerConfig& config) { return climb(config, first); });
  }

private:
  WorkUnitResult climb(const CompilerConfig& base, std::uint64_t number) const {
    const Variant variant = context_.flag_sampler.variant(base, number);
    RandomSource random_source(context_.seed, number);
    const auto start = static_cast<std::uint64_t>(random_source.between(8, 15));
    ScalingFailure scaling_failure{random_growth(random_source, number), start, false};
    const ScalingTest scaling_test(context_.registry.checker, scaling_failure.growth, variant.config);
    Outcome outcome = scaling_test.check(start);
    for (std::uint64_t next = 0;
         outcome.verdict == Verdict::pass && outcome.compile_seconds < scaling_test.long_time();) {
      next =
          scaling_failure.size *
          (outcome.compile_seconds < scaling_test.long_time() / 8 && scaling_failure.size * 4 <= max_stress_size ? 4
                                                                                                                 : 2);
      if (next > max_stress_size)
        break;
      const std::uint64_t minimum = scaling_failure.growth.axis->minimum,
                          passed = std::exchange(scaling_failure.size, next);
      outcome = scaling_test.check(next);
      // The limit that refused this size may lie below the standard's.
      if (scaling_test.is_fair_limit(outcome, next) && passed < minimum) {
        outcome = scaling_test.check(scaling_failure.size = minimum);
        break;
      }
    }
    // The smaller sizes were checked, so running out of memory or into a limit only ends the climb.
    if (scaling_test.is_fair_limit(outcome, scaling_failure.size) ||
        (outcome.verdict == Verdict::not_run && scaling_failure.size > start))
      outcome = {};
    if (scaling_failure.size > start &&
        (scaling_test.ran_out_of_time(outcome) ||
         (outcome.verdict == Verdict::pass && outcome.compile_seconds >= scaling_test.long_time()))) {
      scaling_failure.is_steep = scaling_test.is_steep(scaling_test.time(scaling_failure.size), steep_ratio);
      outcome = {scaling_failure.is_steep ? Verdict::compiler_hang : Verdict::pass};
    }
    WorkUnitResult result;
    result.count(variant, outcome);
    if (is_failure(outcome.verdict))
      result.hits.push_back({0, number, "stress", base.label(), outcome.verdict, scaling_failure.cause(outcome),
                             scaling_failure.growth.text(scaling_failure.size), scaling_failure.stored(), Expected{}, 0,
                             variant.extra_flags});
    return result;
  }

  StrategyContext context_;
};

/// The seed chooses the axis. The size is the most that the standard asks of a compiler.
std::string stress_file(Checker& /*checker*/, const CompilerConfig& /*config*/, const Settings& settings) {
  constexpr std::uint64_t size_with_no_minimum = 1000;
  RandomSource random_source(settings.seed.value(), 0);
  const Growth growth = random_growth(random_source, settings.seed.value());
  return growth.text(growth.axis->minimum > 0 ? growth.axis->minimum : size_with_no_minimum);
}

} // namespace

StrategyDefinition stress_generator() {
  // It is fallible, as a time or a stack that was just too much may not be so again.
  return {.name = "stress",
          .is_fallible = true,
          .source = [](StrategyContext context) { return std::make_unique<StressStrategy>(std::move(context)); },
          .file = stress_file,
          .examine = examine_rung};
}

} // namespace shakedown
