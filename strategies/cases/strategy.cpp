// The generators that write small cases, which go into batches and are judged by the interpreter.

#include "generators/random.hpp"
#include "generators/systematic.hpp"
#include "oracles/batch.hpp"
#include "oracles/program_oracle.hpp"
#include "strategies/cases/corpus.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace shakedown {
namespace {

class CaseStrategy : public Strategy {
public:
  CaseStrategy(std::string name, Generate generate, bool is_cheap, StrategyContext context)
      : name_(std::move(name)), generate_(std::move(generate)), is_cheap_(is_cheap), context_(std::move(context)) {
    require_c99(context_.groups);
  }

  std::uint64_t cases_per_work_unit() const override { return 100; }

  std::vector<Task> tasks(std::uint64_t first, std::uint64_t count, const ScheduleHints& hints) override {
    std::vector<Task> tasks;
    // One case under many configs mostly shows one fault many times. So those that explore each get cases of their own.
    const bool apart = is_cheap_ && context_.settings.explore.has_value();
    for (const Group& group : context_.groups) {
      std::shared_ptr<SharedBatch> shared;
      for (const CompilerConfig* config : group.configs) {
        if (hints.resting.contains(config->label()))
          continue;
        if (!shared || apart) {
          shared = std::make_shared<SharedBatch>();
          shared->seed = apart ? hash_bytes(config->label(), context_.seed) : context_.seed;
          shared->tapes = hints.tapes;
          shared->tapes.resize(count);
        }
        tasks.emplace_back([=, this, &group] {
          std::call_once(shared->generated, [&] { generate(group, first, *shared); });
          return check(context_.flag_sampler.variant(*config, first / cases_per_work_unit()), first, *shared);
        });
      }
    }
    return tasks;
  }

private:
  /// The first of a group's tasks to run generates the cases for all.
  struct SharedBatch {
    std::once_flag generated;
    std::uint64_t seed = 0;
    std::vector<std::string> tapes;
    std::vector<Case> cases;
    CleanBinaries clean;
  };

  void generate(const Group& group, std::uint64_t first, SharedBatch& shared) const {
    for (std::string& tape : shared.tapes) {
      const std::uint64_t number = first + shared.cases.size();
      RandomSource random_source(shared.seed, number, tape);
      shared.cases.push_back(generate_(group, shared.seed, number, random_source));
      tape = random_source.recording();
    }
  }

  WorkUnitResult check(const Variant& variant, std::uint64_t first, SharedBatch& shared) {
    // The optimiser at link time has something to do only if a case lies in more than one file.
    const bool parted = variant.config.uses_lto();
    std::vector<PackedCase> packed;
    for (const Case& test : shared.cases)
      packed.push_back(pack(test, first + packed.size(), parted));
    std::vector<CaseResult> verdicts =
        check_batch(context_.registry.checker, variant.config, batch_of(packed), shared.clean, context_.settings.guide);
    WorkUnitResult result;
    for (std::size_t at = 0; at < verdicts.size(); ++at) {
      const bool failed = is_failure(verdicts[at].outcome.verdict);
      result.count(variant, verdicts[at].outcome);
      ++result.sized_cases;
      result.body_bytes += packed[at].body_bytes;
      result.inputs += packed[at].inputs.size();
      if (failed)
        result.hits.push_back(make_failure(variant, shared.cases[at], packed[at], verdicts[at]));
      if (context_.settings.guide)
        result.observations.push_back(
            {first + at, variant.base->label(), std::move(verdicts[at].traits), shared.tapes[at], failed});
    }
    return result;
  }

  Failure make_failure(const Variant& variant, const Case& test, const PackedCase& packed,
                       const CaseResult& result) const {
    Failure failure{0, packed.number, name_, variant.base->label(), result.outcome.verdict, result.outcome.detail};
    failure.extra_flags = variant.extra_flags;
    const Program program = standalone(test, result.input);
    failure.fallback = joined(self_checking_files(result.company.empty() ? std::vector{&packed} : result.company));
    for (const PackedCase* mate : result.company)
      failure.source += mate != &packed ? mate->header + mate->source + mate->second : "";
    const Execution execution = execute(program);
    failure.source += packed.header.empty() || !result.company.empty() ? print(program).text
                                                                       : joined(parted_files(print_parted(program)));
    if (!execution.needs_libc)
      failure.expected = expected_of(execution);
    failure.run_seconds = run_limit(execution.steps) / 5;
    return failure;
  }

  std::string name_;
  Generate generate_;
  bool is_cheap_;
  StrategyContext context_;
};

StrategyDefinition case_generator(const std::string& name, std::uint64_t size, bool is_cheap, const Prepare& prepare) {
  const auto source = [=](StrategyContext context) {
    Generate generate = prepare(context.registry.checker, context.settings);
    return std::make_unique<CaseStrategy>(name, std::move(generate), is_cheap, std::move(context));
  };
  const auto file = [=](Checker& checker, const CompilerConfig& config, const Settings& settings) {
    const Generate generate = prepare(checker, settings);
    const Group group{
        generation_model(config.model), {.gnu = true, .convert_vector = config.features.convert_vector}, {&config}};
    std::vector<PackedCase> packed(settings.cases.value());
    tbb::parallel_for(std::size_t{0}, packed.size(), [&](std::size_t number) {
      RandomSource random_source(settings.seed.value(), number);
      packed[number] = pack(generate(group, settings.seed.value(), number, random_source), number);
    });
    return self_checking_files(batch_of(packed))[0].text;
  };
  return {.name = name,
          .size = size,
          .default_file_cases = 100,
          .max_file_cases = 50'000,
          .source = source,
          .file = file,
          .cases = prepare};
}

} // namespace

StrategyDefinition random_generator() {
  StrategyDefinition generator = case_generator("random", UINT64_MAX, true, [](Checker&, const Settings&) {
    return [](const Group& group, std::uint64_t, std::uint64_t, RandomSource& random_source) {
      return random_case(random_source, group.model, group.features);
    };
  });
  generator.takes_tapes = true;
  return generator;
}

StrategyDefinition systematic_generator() {
  return case_generator("systematic", systematic_size(), false, [](Checker&, const Settings&) {
    return [](const Group& group, std::uint64_t seed, std::uint64_t number, RandomSource&) {
      return systematic_case(seed, number, group.model, group.features);
    };
  });
}

StrategyDefinition mutate_generator() {
  StrategyDefinition generator =
      case_generator("mutate", UINT64_MAX, false, [](Checker& checker, const Settings& settings) {
        return [corpus = std::make_shared<Corpus>(checker, settings.corpus)](const Group& group, std::uint64_t seed,
                                                                             std::uint64_t number, RandomSource&) {
          return corpus->generate(group, seed, number);
        };
      });
  generator.is_fallible = true;
  return generator;
}

} // namespace shakedown
