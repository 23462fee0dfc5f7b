#include "engine/executor.hpp"

#include "engine/matrix.hpp"

#include "findings/user_files.hpp"
#include "strategies/suite/strategy.hpp"
#include "toolchain/identity.hpp"

#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <format>

namespace shakedown {
namespace {

/// A reduction gets this much CPU time. The wall time matters on boards, and for work that other threads share.
constexpr double max_reduction_cpu_seconds = 300;
constexpr std::chrono::minutes max_reduction_wall_time{20};
constexpr int settling_milliseconds = 3000;

/// Written tests are built as a user would, with the C library.
void require_hosted(Checker& checker, const CompilerConfig& config) {
  const Outcome outcome =
      checker.check(as_c_driver(config), {{{"probe.c", "int main(void) { return 3; }\n"}}}, Expected{"", 3});
  if (outcome.verdict != Verdict::pass)
    throw Error(std::format("the config '{}' cannot be tested: an empty program fails ({}){}{}", config.label(),
                            outcome.summary(), outcome.errors.empty() ? "" : ":\n" + excerpt(outcome.errors),
                            toolchain_advice(config)));
}

} // namespace

bool has_own_judge(const Failure& failure) { return failure.test.empty() && find_strategy(failure.generator).examine; }

LocalExecutor::LocalExecutor(CompilerRegistry& registry, std::vector<CompilerConfig> configs, Settings settings,
                             Hooks hooks)
    : registry_(registry), settings_(std::move(settings)), hooks_(std::move(hooks)) {
  prove(std::move(configs));
}

void LocalExecutor::prove(std::vector<CompilerConfig> configs) {
  stamps_.clear();
  for (const CompilerConfig& config : configs)
    if (const Arguments command = config.compiler + config.target_flags + get_tool_selection_flags(config.flags);
        !stamps_.contains(command)) {
      const std::vector<std::string> programs =
          config.compiler + compiler_programs(registry_.checker.process_runner(), config);
      stamps_[command] = {programs, stamp_of(programs)};
    }
  tbb::parallel_for_each(configs, [&](CompilerConfig& config) {
    if (!settings_.suites.suites.empty())
      return require_hosted(registry_.checker, config);
    config = as_c_driver(config);
    registry_.runtimes.attach(config);
  });
  configs_ = std::move(configs);
}

void LocalExecutor::verify_environment() {
  registry_.checker.process_runner().throw_if_interrupted(); // for loops that start no process
  for (const auto& [compiler, known] : stamps_)
    if (stamp_of(known.first) != known.second)
      throw EnvironmentChanged(join_words(compiler) + " was replaced while it was being tested");
  if (registry_.checker.process_runner().is_disk_full())
    throw EnvironmentChanged("the scratch disk is full; TMPDIR names it");
}

void LocalExecutor::renew() {
  // An installation takes a while, and is over only when its files have stopped changing.
  for (auto& [compiler, known] : stamps_)
    known.second = stamp_of(known.first);
  registry_.checker.process_runner().throw_if_interrupted(settling_milliseconds);
  verify_environment();
  sources_.clear();
  flag_sampler_.reset();
  registry_.forget();
  std::vector<CompilerConfig> fresh;
  for (const CompilerConfig& config : configs_)
    registry_.introduce(fresh.emplace_back(LocalProber(registry_).probe(config.target, split_words(config.name))));
  prove(std::move(fresh));
  start(seed_);
}

void LocalExecutor::limit_features(const std::vector<Features>& features) {
  for (std::size_t at = 0; at < configs_.size(); ++at)
    configs_[at].features = features.at(at);
}

std::string LocalExecutor::compiler_hash(const CompilerConfig& config) {
  return shakedown::compiler_hash(registry_.checker.process_runner(), config);
}

bool LocalExecutor::is_fixed(const Finding& finding, const CompilerConfig& config) {
  return shakedown::is_fixed(registry_.checker, finding, config);
}

void LocalExecutor::start(std::uint64_t seed) {
  seed_ = seed;
  flag_sampler_.emplace(registry_, configs_, settings_, seed, hooks_.log);
}

Strategy& LocalExecutor::source(const std::string& generator) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Strategy>& source = sources_[generator];
  // While it waits for its own parallel work, this thread must not take up a task that asks for a source.
  if (!source)
    source = tbb::this_task_arena::isolate([&] {
      StrategyContext context{registry_, settings_,   flag_sampler_.value(), group_by_model(configs_),
                              seed_,     hooks_.trace};
      return generator == written_tests ? make_suite_strategy(std::move(context))
             : settings_.hunt.empty()   ? find_strategy(generator).source(std::move(context))
                                        : make_regression_strategy(find_strategy(generator), std::move(context));
    });
  return *source;
}

std::optional<CompilerConfig> LocalExecutor::config_of(const Failure& failure) {
  const CompilerConfig& base = *std::ranges::find(configs_, failure.config, &CompilerConfig::label);
  const std::vector<SourceFile> files = parted(failure.source);
  if (failure.test.empty())
    return with_headers_for(base.with_more(failure.extra_flags), files);
  // A test's flags may change the data model.
  std::optional<CompilerConfig> config =
      base.command_templates
          ? base.with_flags(failure.extra_flags)
          : try_config(registry_.checker.process_runner(), base.target, base.compiler + failure.extra_flags);
  if (config)
    config->runtime = base.runtime;
  return config.transform([&](const CompilerConfig& probed) { return select_language(probed, files); });
}

/// Leaves the program that it judged in `subject`.
OracleResult LocalExecutor::judge(const Failure& failure, const CompilerConfig& config, Subject& subject) {
  subject = {.arguments = failure.arguments, .input = failure.input};
  OracleResult oracle_result;
  for (const std::string* source : {&failure.source, &failure.fallback})
    if (!source->empty() && oracle_result.outcome.verdict == Verdict::pass) {
      subject.files = parted(*source);
      oracle_result = ProgramOracle(registry_, subject)(config);
    }
  if (oracle_result.outcome.verdict == Verdict::pass)
    oracle_result.outcome.detail = std::format("a {} did not happen again", verdict_name(failure.verdict));
  // Else the test relies on some flag that neither the interpreter nor the witnesses heed.
  if (!failure.test.empty() && failure.expected && oracle_result.expected &&
      oracle_result.expected->exit_status != failure.expected->exit_status)
    oracle_result.outcome = {Verdict::not_run, "the test itself expects another exit status than a correct run has"};
  return oracle_result;
}

std::optional<GuiltyPass> LocalExecutor::guilty_pass(const Failure& failure, const GuiltyPass& common) {
  const std::optional<CompilerConfig> config = config_of(failure);
  if (!config || failure.source.empty() || (failure.test.empty() && !failure.expected))
    return std::nullopt;
  Fault fault{*config, {.files = parted(failure.source), .run_seconds = failure.run_seconds}, {}, failure.expected};
  if (failure.test.empty()) {
    fault.subject.linkage = find_strategy(failure.generator).needs_libc ? Linkage::hosted : Linkage::freestanding;
    fault.outcome = registry_.checker.check(*config, fault.subject, failure.expected);
  } else {
    const OracleResult oracle_result = judge(failure, *config, fault.subject);
    fault.subject.run_seconds = oracle_result.run_seconds;
    fault.outcome = oracle_result.outcome;
    fault.expected = oracle_result.expected;
  }
  if (!is_miscompile(fault.outcome.verdict))
    return std::nullopt;
  fault.prefer_emulator(registry_.checker);
  return is_cured_without(registry_.checker, fault, common) ? common
                                                            : find_guilty_pass(registry_.checker, fault, false);
}

std::vector<std::string> LocalExecutor::shape(const Failure& failure) {
  const std::optional<CompilerConfig> config = config_of(failure);
  return config ? shape_of(read_subject(registry_.checker, *config, {parted(failure.source)}, 0).program.get())
                : std::vector<std::string>{};
}

TriageResult LocalExecutor::examine(const Failure& failure, const std::function<bool()>& out_of_time) {
  const std::optional<CompilerConfig> config = config_of(failure);
  if (!config)
    return {.cause = "the compiler does not take the test's flags"};
  SearchOptions search{
      .out_of_time = [&, deadline = std::chrono::steady_clock::now() + max_reduction_wall_time,
                      cpu_deadline = ProcessRunner::get_thread_cpu_seconds() + max_reduction_cpu_seconds] {
        return ProcessRunner::get_thread_cpu_seconds() > cpu_deadline || std::chrono::steady_clock::now() > deadline ||
               out_of_time();
      }};
  const std::string origin = failure.test.empty() ? std::format("Found by shakedown's {} generator: seed {}, case {}.",
                                                                failure.generator, seed_, failure.case_number)
                                                  : std::format("This comes from the test `{}`.", failure.test);
  if (failure.verdict == Verdict::regression && !has_own_judge(failure)) {
    Regression regression{configs_[0],
                          configs_.at(1),
                          parse_metric(failure.detail),
                          {.files = parted(failure.source), .run_seconds = failure.run_seconds}};
    if (!regression.shows(registry_.checker))
      return {.cause = "it did not cost as much again"};
    search.jobs = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    return {make_finding(reduce_regression(registry_, std::move(regression), search), origin)};
  }
  const TriageRequest triage_request{registry_, configs_, *config, failure, search, origin};
  if (has_own_judge(failure))
    return find_strategy(failure.generator).examine(triage_request);
  Subject subject;
  const OracleResult oracle_result = judge(failure, *config, subject);
  if (!is_failure(oracle_result.outcome.verdict))
    return {.cause = oracle_result.outcome.detail};
  try {
    return conclude(triage_request,
                    diagnose(registry_, reduce(registry_, *config, subject, oracle_result, {search}), *config));
  } catch (const Error& error) {
    if (failure.test.empty())
      throw;
    return {.cause = error.what()};
  }
}

} // namespace shakedown
