// Cases whose volatile accesses are counted, and compared with the interpreter's counts.

#include "strategies/strategy.hpp"
#include "generators/random.hpp"
#include "oracles/batch.hpp"
#include "program/interpreter.hpp"
#include "program/printer.hpp"
#include "strategies/minimize_batch.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <format>
#include <ranges>
#include <sstream>

namespace shakedown {
namespace {

/// The lines of `output` that start with `prefix`, without it.
std::string lines_of(const std::string& output, const std::string& prefix) {
  std::string own;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);)
    own += line.starts_with(prefix) ? line.substr(prefix.size()) + "\n" : "";
  return own;
}

class VolatileStrategy : public Strategy {
public:
  explicit VolatileStrategy(StrategyContext context) : context_(std::move(context)) {
    if (!find_program("valgrind"))
      throw Error("the volatile generator needs Valgrind, which is not installed. Run: apt-get install valgrind");
    for (const Group& group : context_.groups)
      for (const CompilerConfig* config : group.configs)
        if (!config->target->is_host() || !config->runtime->freestanding)
          throw Error(std::format("the volatile generator cannot watch '{}': it needs the host, and no flag that calls "
                                  "the C library, such as a sanitizer or a stack protector",
                                  config->label()));
  }

  std::uint64_t cases_per_work_unit() const override { return 100; }

  std::vector<Task> tasks(std::uint64_t first, std::uint64_t count, const ScheduleHints& /*advice*/) override {
    std::vector<Task> tasks;
    for (const Group& group : context_.groups)
      for (const CompilerConfig* config : group.configs)
        tasks.emplace_back([=, this, &group] { return check(group, *config, first, count); });
    return tasks;
  }

private:
  struct Watched {
    std::uint64_t number;
    Program program;
    Execution execution;
  };

  using CaseBatch = std::vector<const Watched*>;

  static Subject make_batch_subject(const CaseBatch& batch) {
    std::string source, calls;
    for (const Watched* test : batch) {
      source += print(test->program, case_prefix(test->number)).text;
      calls += std::format("  {}main();\n", case_prefix(test->number));
    }
    return {{{"batch.c", source + "int main(void) {\n" + calls + "}\n"}}, Linkage::freestanding};
  }

  static bool has_passed(const Watched& test, const Outcome& batch_outcome) {
    return batch_outcome.verdict == Verdict::pass && batch_outcome.seen.exit_status == 0 &&
           lines_of(batch_outcome.seen.output, case_prefix(test.number)) == test.execution.output;
  }

  Outcome check_together(const CompilerConfig& config, const CaseBatch& batch) const {
    Outcome outcome = context_.registry.checker.check(config, make_batch_subject(batch));
    if (outcome.verdict == Verdict::pass &&
        !std::ranges::all_of(batch, [&](const Watched* test) { return has_passed(*test, outcome); }))
      outcome.verdict = Verdict::wrong_code;
    return outcome;
  }

  /// A hit if `batch`, none of whose cases fails alone, fails as one program. A compiler timeout does not count: a
  /// large file may only be slow.
  std::optional<Failure> find_batch_failure(const Variant& variant, CaseBatch batch) const {
    const Outcome outcome = check_together(variant.config, batch);
    if (!is_failure(outcome.verdict) || outcome.verdict == Verdict::compiler_hang)
      return std::nullopt;
    batch = minimize_batch(std::move(batch), [&](const CaseBatch& rest) {
      const Outcome other = check_together(variant.config, rest);
      return other.verdict == outcome.verdict && other.detail == outcome.detail;
    });
    Subject subject = make_batch_subject(batch);
    // watch.sh counts by case prefix, but the interpreter, which judges the hit, counts over the whole program.
    for (const Watched* test : batch)
      boost::replace_all(subject.files[0].text, case_prefix(test->number) + std::string(watch_mark),
                         std::format("{}_case{}", watch_mark, test->number));
    Failure failure{.case_number = batch[0]->number,
                    .generator = "volatile",
                    .config = variant.base->label(),
                    .verdict = outcome.verdict,
                    .detail = outcome.detail,
                    .source = subject.files[0].text,
                    .run_seconds = subject.run_seconds,
                    .extra_flags = variant.extra_flags};
    if (const InterpretationResult interpretation = read_subject(context_.registry.checker, variant.config, subject);
        interpretation.execution)
      failure.expected = expected_of(*interpretation.execution);
    return failure;
  }

  Watched generate(const Group& group, std::uint64_t number) const {
    for (RandomSource random_source(context_.seed, number);;) {
      Program program = standalone(random_case(random_source, group.model, group.features, true), 0, true);
      if (Execution execution = execute(program); !execution.evaluation_error && !execution.output.empty())
        return {number, std::move(program), std::move(execution)};
    }
  }

  WorkUnitResult check(const Group& group, const CompilerConfig& base, std::uint64_t first, std::uint64_t count) {
    Variant variant = context_.flag_sampler.variant(base, first / cases_per_work_unit());
    // Valgrind lacks AVX-512, and 3.19 crashes on one of BMI2's instructions.
    if (base.target->macro == "__x86_64__" &&
        std::ranges::any_of(variant.config.flags, [](const std::string& flag) { return flag.starts_with("-march"); })) {
      const Arguments known{"-mno-avx512f", "-mno-bmi2"};
      variant = {&base, variant.config.with_more(known), variant.extra_flags + known};
    }
    std::vector<Watched> cases;
    for (std::uint64_t number = first; number < first + count; ++number)
      cases.push_back(generate(group, number));
    auto batch = std::ranges::to<CaseBatch>(cases | std::views::transform([](const Watched& test) { return &test; }));
    Checker& checker = context_.registry.checker;
    const Outcome together = checker.check(variant.config, make_batch_subject(batch));
    bool has_unexplained_failure = false;
    WorkUnitResult result;
    for (const Watched& test : cases) {
      const Expected expected{test.execution.output};
      if (together.verdict == Verdict::not_run || has_passed(test, together)) {
        result.count(variant, together);
        continue;
      }
      const Subject alone{.files = {{"repro.c", print(test.program).text}},
                          .linkage = Linkage::freestanding,
                          .run_seconds = run_limit(test.execution.steps)};
      const Outcome outcome = checker.check(variant.config, alone, expected);
      result.count(variant, outcome);
      if (is_failure(outcome.verdict))
        result.hits.push_back({0, test.number, "volatile", base.label(), outcome.verdict, outcome.detail,
                               alone.files[0].text, "", expected, alone.run_seconds, variant.extra_flags});
      if (outcome.verdict == Verdict::pass)
        has_unexplained_failure = true;
      else
        std::erase(batch, &test);
    }
    if (std::optional<Failure> failure = has_unexplained_failure ? find_batch_failure(variant, batch) : std::nullopt)
      result.hits.push_back(std::move(*failure));
    return result;
  }

  StrategyContext context_;
};

} // namespace

StrategyDefinition volatile_generator() {
  return {.name = "volatile",
          .source = [](StrategyContext context) { return std::make_unique<VolatileStrategy>(std::move(context)); }};
}

} // namespace shakedown
