// Looks among generated cases for those that cost far more under the new config than under the base.

#include "strategies/strategy.hpp"
#include "oracles/batch.hpp"
#include "program/analysis.hpp"
#include "reducers/regression.hpp"

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

/// The program with everything in plain sight, and a call to a function of its own in each block that never runs.
Program with_dead_marks(Program program, const std::string& prefix) {
  Profile profile;
  execute(program, {.profile = &profile});
  for (Variable& variable : program.variables)
    variable.is_static = false;
  for (const Node& global : program.globals)
    program.variables[global.ref].is_static = true;
  std::vector<Function> marks;
  for (Function& function : program.functions) {
    function.is_static = function.name != "main";
    function.attributes.clear();
    rewrite_nodes(function.body, [&](Node& node) {
      if (node.op != Op::block || node.children.empty() || profile[node.id].count > 0 || is_label(node.children[0].op))
        return;
      node.children.insert(
          node.children.begin(),
          make(Op::call, refer(Op::function, static_cast<std::uint32_t>(program.functions.size() + marks.size()))));
      marks.push_back({.name = std::format("{}{}{}", prefix, dead_mark, marks.size()), .is_external = true});
    });
  }
  std::ranges::move(marks, std::back_inserter(program.functions));
  analyse(program);
  return program;
}

class RegressionStrategy : public Strategy {
public:
  RegressionStrategy(const StrategyDefinition& generator, StrategyContext context)
      : name_(generator.name), generate_(generator.cases(context.registry.checker, context.settings)),
        context_(std::move(context)) {
    if (context_.groups.size() != 1 || context_.groups[0].configs.size() != 2)
      throw Error("a hunt needs two different configs with the same data model");
    if (std::ranges::count(context_.settings.hunt, Metric::instructions) > 0)
      require_counting(config(0));
  }

  std::uint64_t cases_per_work_unit() const override { return 200; }

  std::vector<Task> tasks(std::uint64_t first, std::uint64_t count, const ScheduleHints& /*advice*/) override {
    const std::vector<Metric>& metrics = context_.settings.hunt;
    return {[=, this, metric = metrics[first / cases_per_work_unit() % metrics.size()]] {
      return hunt(metric, first, count);
    }};
  }

private:
  using Cases = std::span<const std::pair<std::uint64_t, Case>>;
  const CompilerConfig& config(std::size_t side) const { return *context_.groups[0].configs[side]; }

  /// How a case stands alone, and what that must cost. It differs for each input only in its instructions.
  Regression alone(Metric metric, const Case& test, std::size_t input) const {
    Program program = standalone(test, input, true);
    if (metric == Metric::dead_code)
      program = with_dead_marks(std::move(program), "");
    return {config(0),
            config(1),
            metric,
            {.files = {{"repro.c", print(program).text}}, .run_seconds = run_limit(test.steps)}};
  }

  static Subject together(Metric metric, Cases cases) {
    std::vector<PackedCase> packed;
    std::vector<std::size_t> all;
    std::string marked;
    for (const auto& [number, test] : cases) {
      all.push_back(packed.size());
      packed.push_back(pack(test, number));
      if (metric == Metric::dead_code)
        marked += print(with_dead_marks(standalone(test, 0, true), case_prefix(number)), case_prefix(number)).text;
    }
    if (metric == Metric::dead_code)
      return {.files = {{"batch.c", marked}}};
    return batch_subject(batch_of(packed), all);
  }

  /// Adds each suspect under its ratio. A part that fails, or takes long to compile, is halved.
  void screen(Metric metric, Cases cases, std::multimap<double, std::uint64_t, std::greater<>>& suspects,
              WorkUnitResult& result) const {
    const MetricInfo& info = info_of(metric);
    const Subject subject = together(metric, cases);
    const auto base = cost_of(context_.registry.checker, config(0), subject, metric);
    const auto fresh = base ? cost_of(context_.registry.checker, config(1), subject, metric) : std::nullopt;
    const bool is_slow =
        fresh && metric == Metric::compile_time && compare_costs(*base, *fresh, metric).exceeds(1.6, info.gap);
    if ((!fresh || is_slow) && cases.size() > 1) {
      screen(metric, cases.first(cases.size() / 2), suspects, result);
      return screen(metric, cases.subspan(cases.size() / 2), suspects, result);
    }
    // A case that one compiler gets wrong is for `fuzz` to report.
    for (const auto& [number, test] : fresh ? cases : Cases()) {
      result.count({&config(1), config(1)}, {});
      const CostPair costs =
          compare_costs(*base, *fresh, metric, metric == Metric::compile_time ? "" : case_prefix(number));
      const double gap = info.gap * static_cast<double>(metric == Metric::instructions ? test.inputs.size() : 1);
      if (costs.exceeds(info.ratio, gap) && (metric != Metric::compile_time || is_slow))
        suspects.emplace(costs.fresh / (costs.base + gap), number);
    }
  }

  /// A bundle gives at most one hit, its worst, since each costs far more to reduce than to find.
  WorkUnitResult hunt(Metric metric, std::uint64_t first, std::uint64_t count) const {
    std::vector<std::pair<std::uint64_t, Case>> cases;
    for (std::uint64_t number = first; number < first + count; ++number) {
      RandomSource random_source(context_.seed, number);
      cases.emplace_back(number, generate_(context_.groups[0], context_.seed, number, random_source));
    }
    WorkUnitResult result{.tallies = {{config(1).label(), {.cause = "no case can be measured"}}}};
    std::multimap<double, std::uint64_t, std::greater<>> suspects;
    screen(metric, cases, suspects, result);
    std::size_t tries = 0;
    for (const auto& [ratio, number] : suspects) {
      const Case& test = cases[number - first].second;
      for (std::size_t input = 0;
           input < std::min<std::size_t>(test.inputs.size(), metric == Metric::instructions ? 3 : 1) && ++tries <= 6;
           ++input)
        if (Regression regression = alone(metric, test, input); regression.shows(context_.registry.checker)) {
          result.hits.push_back({0,
                                 number,
                                 name_,
                                 config(1).label(),
                                 Verdict::regression,
                                 std::string(info_of(metric).name),
                                 regression.subject.files[0].text,
                                 "",
                                 {},
                                 regression.subject.run_seconds});
          return result;
        }
    }
    return result;
  }

  std::string name_;
  Generate generate_;
  StrategyContext context_;
};

} // namespace

std::unique_ptr<Strategy> make_regression_strategy(const StrategyDefinition& generator, StrategyContext context) {
  if (!generator.cases)
    throw Error(std::format("the {} generator cannot hunt for regressions", generator.name));
  return std::make_unique<RegressionStrategy>(generator, std::move(context));
}

} // namespace shakedown
