// Calls from each config to another that claims the same ABI.

#include "oracles/batch.hpp"
#include "strategies/abi/call_check.hpp"

#include <format>
#include <ranges>

namespace shakedown {
namespace {

std::vector<Call> random_calls(const AbiPolicy& policy, std::uint64_t seed, std::uint64_t first, std::uint64_t count) {
  std::vector<Call> calls;
  for (std::uint64_t number = first; number < first + count; ++number) {
    RandomSource random_source(seed, number);
    calls.push_back(random_call(random_source, policy));
  }
  return calls;
}

class AbiStrategy : public Strategy {
public:
  explicit AbiStrategy(StrategyContext context) : context_(std::move(context)) {
    require_c99(context_.groups);
    for (const Group& group : context_.groups)
      std::ranges::copy(group.configs, std::back_inserter(configs_));
  }

  std::uint64_t cases_per_work_unit() const override { return 50; }

  std::vector<Task> tasks(std::uint64_t first, std::uint64_t count, const ScheduleHints& hints) override {
    return task_for_each_config(context_, hints,
                                [=, this](const CompilerConfig& caller) { return check(caller, first, count); });
  }

private:
  /// Each bundle takes the next of the caller's peers. A config with none calls itself.
  const CompilerConfig& callee_for(const CompilerConfig& caller, std::uint64_t work_unit) const {
    std::vector<const CompilerConfig*> peers = configs_;
    std::ranges::rotate(peers, std::ranges::find(peers, &caller));
    std::erase_if(peers, [&](const CompilerConfig* other) { return other == &caller || !share_abi(caller, *other); });
    peers.resize(std::max<std::size_t>(peers.size(), 1), &caller);
    return *peers[work_unit % peers.size()];
  }

  Variant explored(const CompilerConfig& base, std::uint64_t work_unit) const {
    const Arguments flags = abi_neutral_flags(context_.flag_sampler.variant(base, work_unit).extra_flags);
    return {&base, base.with_more(flags), flags};
  }

  WorkUnitResult check(const CompilerConfig& caller, std::uint64_t first, std::uint64_t count) const {
    const std::uint64_t work_unit = first / cases_per_work_unit();
    const std::array variants{explored(caller, work_unit), explored(callee_for(caller, work_unit), work_unit)};
    const Pair pair{variants[caller_side].config, variants[callee_side].config};
    const std::vector<Call> calls = random_calls(get_shared_policy(pair[0], pair[1]), context_.seed, first, count);
    const ScreeningResult screening = screen_calls(context_.registry.checker, pair, calls);
    WorkUnitResult result;
    std::vector<Outcome> outcomes(calls.size());
    for (std::size_t index = 0; index < calls.size(); ++index)
      if (!screening.passed[index])
        outcomes[index] = confirm(variants, std::span(calls).subspan(index, 1), first + index, result.hits);
    // A batch that still fails without the calls that fail alone is one more hit. Try the smaller batches first.
    for (const std::span<const Call> batch : std::views::reverse(screening.failed_batches)) {
      std::vector<Call> passing_calls;
      std::size_t last_index = 0;
      for (const Call& call : batch)
        if (const auto index = static_cast<std::size_t>(&call - calls.data());
            outcomes[index].verdict == Verdict::pass) {
          passing_calls.push_back(call);
          last_index = index;
        }
      if (passing_calls.size() < 2)
        continue;
      outcomes[last_index] = confirm(variants, passing_calls, first + last_index, result.hits);
      if (outcomes[last_index].verdict != Verdict::pass)
        break;
    }
    for (const Outcome& outcome : outcomes)
      result.count(variants[caller_side], outcome);
    return result;
  }

  /// Checks `calls` as one program, and adds a hit for case `number` if that fails.
  Outcome confirm(const std::array<Variant, 2>& variants, std::span<const Call> calls, std::uint64_t number,
                  std::vector<Failure>& hits) const {
    Checker& checker = context_.registry.checker;
    const Pair pair{variants[caller_side].config, variants[callee_side].config};
    const CallProgram program = make_call_program(calls, pair[caller_side].model);
    const Halves& halves = program.halves;
    const MixedBuild build(checker, pair, halves);
    Outcome outcome = build.check(program.drivers, program.expected);
    if (!is_failure(outcome.verdict))
      return outcome;
    if (const Pair standard = with_standard_abi(pair);
        standard[0].flags != pair[0].flags && !is_failure(check_calls(checker, standard, calls).verdict))
      return {.verdict = Verdict::not_run, .detail = "a call fails only under flags that may change the ABI"};
    const Side side = build.broken_side().value_or(caller_side);
    Failure& failure = hits.emplace_back(Failure{0, number, "abi", variants[side].base->label(), outcome.verdict,
                                                 outcome.detail, halves[side].text, "", program.expected,
                                                 MixedBuild::run_seconds, variants[side].extra_flags});
    if (!build.broken_side()) {
      const CompilerConfig& callee = pair[callee_side];
      failure.detail = calls.size() > 1 ? std::format("a batch of calls to {}", join_words(callee.compiler))
                                        : std::format("a call to {} with ({})", join_words(callee.compiler),
                                                      join_words(traits_of(calls[0], true)));
      failure.source = joined(program.get_files());
      failure.fallback = FailedCall{.call = calls[0],
                                    .callee_compiler = callee.compiler,
                                    .callee_flags = callee.flags,
                                    .later_calls = {calls.begin() + 1, calls.end()}}
                             .stored();
    }
    return outcome;
  }

  StrategyContext context_;
  std::vector<const CompilerConfig*> configs_;
};

std::string abi_file(Checker& /*checker*/, const CompilerConfig& config, const Settings& settings) {
  CallText all;
  std::string steps;
  std::uint64_t number = 0;
  for (const Call& call : random_calls(get_shared_policy(config, config), settings.seed.value(), 0, *settings.cases)) {
    const CallText text = print_call(call, config.model, case_prefix(number));
    all.shared += text.shared;
    all.callee += text.callee;
    all.caller += text.caller;
    steps += std::format("  if ({}main())\n    status = 1, puts(\"case {}: wrong\");\n", case_prefix(number), number);
    ++number;
  }
  return std::format("/* To try two compilers, compile it with -DCALLER by one and with -DCALLEE by the other. */\n"
                     "{}\n#ifndef CALLER\n{}#endif\n\n#ifndef CALLEE\n#include <stdio.h>\n{}"
                     "int main(void) {{\n  int status = 0;\n{}  return status;\n}}\n#endif\n",
                     all.shared, all.callee, all.caller, steps);
}

} // namespace

StrategyDefinition abi_generator() {
  return {.name = "abi",
          .default_file_cases = 100,
          .max_file_cases = 50'000,
          .source = [](StrategyContext context) { return std::make_unique<AbiStrategy>(std::move(context)); },
          .file = abi_file,
          .examine = examine_call,
          .needs_all_configs = true};
}

} // namespace shakedown
