#pragma once

#include "findings/finding.hpp"
#include "generators/config_groups.hpp"
#include "generators/random_source.hpp"
#include "program/case.hpp"
#include "strategies/flag_sampler.hpp"
#include "strategies/work_unit.hpp"

namespace shakedown {

struct WorkUnitResult {
  std::map<std::string, CheckCounts> tallies{};
  std::vector<Failure> hits{};
  std::vector<Observation> observations{};                   ///< if the campaign is guided
  std::uint64_t sized_cases = 0, body_bytes = 0, inputs = 0; ///< of the cases, once for each config
  std::vector<SuiteResult> results{};

  void count(const Variant& variant, const Outcome& outcome);
  void add(WorkUnitResult other);
};

using Task = std::function<WorkUnitResult()>;

/// Where cases come from, with the oracle that suits them. Thread-safe.
class Strategy {
public:
  virtual ~Strategy() = default;
  virtual std::uint64_t cases_per_work_unit() const = 0;
  /// The work of checking the cases with those numbers under every config, in parts that may run in parallel.
  /// The cases depend only on the seed, their numbers and the advice.
  virtual std::vector<Task> tasks(std::uint64_t first, std::uint64_t count, const ScheduleHints& hints) = 0;
};

struct StrategyContext {
  CompilerRegistry& registry;
  const Settings& settings;
  const FlagSampler& flag_sampler;
  std::vector<Group> groups;
  std::uint64_t seed;
  /// Called before each run of a written test that has an input, from any thread.
  std::function<void(const Assignment&, const std::vector<std::string>& input)> trace{};
};

/// Makes the case with that number. `random_source` is seeded for it, and may hold a tape.
using Generate =
    std::function<Case(const Group&, std::uint64_t seed, std::uint64_t number, RandomSource& random_source)>;
using Prepare = std::function<Generate(Checker&, const Settings&)>;

/// A hit that is to be confirmed, reduced and blamed.
struct TriageRequest {
  CompilerRegistry& registry;
  const std::vector<CompilerConfig>& configs; ///< the campaign's
  const CompilerConfig& config;               ///< the hit's, with its extra flags
  const Failure& failure;
  SearchOptions search;
  std::string origin; ///< where the program came from, as a sentence for the report
};

/// What an inquiry comes to.
struct TriageResult {
  std::optional<Finding> finding{};
  std::vector<std::vector<std::string>> affected{}; ///< other compilers that have the fault
  std::string cause{};                              ///< why there is no finding
};

/// A row of the table of generators.
struct StrategyDefinition {
  std::string name;
  std::uint64_t size = UINT64_MAX; ///< how many cases it has
  std::uint64_t default_file_cases = 1, max_file_cases = 1;
  bool takes_tapes = false;
  bool needs_libc = false;
  bool is_fallible = false; ///< it builds on code from elsewhere, so the odd program that is no test is no error
  /// Throws `Error` if the generator is not installed, or does not suit a config.
  std::function<std::unique_ptr<Strategy>(StrategyContext)> source;
  /// The settings' count of cases as one self-checking C file, for the config's data model and any GCC or Clang.
  /// Not every generator has this.
  std::function<std::string(Checker&, const CompilerConfig&, const Settings&)> file{};
  Prepare cases{}; ///< if its cases are such as go into batches
  /// If the `ProgramOracle` cannot tell whether its hits are faults. Their cheap key is then their detail.
  std::function<TriageResult(const TriageRequest&)> examine{};
  bool needs_all_configs = false; ///< on one machine, as its tasks compare them
};

/// Throws `Error` for an unknown name.
StrategyDefinition find_strategy(const std::string& name);
StrategyDefinition random_generator();
StrategyDefinition systematic_generator();
StrategyDefinition mutate_generator();
StrategyDefinition volatile_generator();
StrategyDefinition csmith_generator();
StrategyDefinition abi_generator();
StrategyDefinition stress_generator();
StrategyDefinition negative_generator();
/// Throws `Error` if a config reads C89, which no generator writes.
void require_c99(const std::vector<Group>& groups);
/// One task for each config that is not resting.
std::vector<Task> task_for_each_config(const StrategyContext& context, const ScheduleHints& hints,
                                       const std::function<WorkUnitResult(const CompilerConfig&)>& check);
/// The finding that an inquiry has come to.
TriageResult conclude(const TriageRequest& triage_request, Diagnosis diagnosis);
/// The source for a hunt, in place of the generator's own. Throws `Error` if the two do not go together.
std::unique_ptr<Strategy> make_regression_strategy(const StrategyDefinition& generator, StrategyContext context);

} // namespace shakedown
