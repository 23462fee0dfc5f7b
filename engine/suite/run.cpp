#include "engine/suite/run.hpp"

#include "suites/runner.hpp"

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

using Key = std::tuple<std::string, std::string, std::string>; ///< a suite, a test and a config

/// The store has no status for a test that a prerequisite held back, so these words of its detail mark it.
constexpr std::string_view blocked_start = "it requires ", blocked_middle = ", whose result is ";

bool is_worth_rerunning(const TestResult& result) {
  return is_bad(result.status) || result.status == Status::not_run ||
         (result.detail.starts_with(blocked_start) && result.detail.find(blocked_middle) != std::string::npos);
}

/// A test, with the configs to run it under.
struct Job {
  const std::string* suite;
  const Test* test;
  const std::vector<std::string>* configs;
};

/// Goes through the tests a wave at a time, since a test needs the results of its prerequisites.
class SuiteScheduler : public Scheduler {
public:
  SuiteScheduler(Executor& executor, const Settings& settings, const Run& run, const SuiteRequest& request)
      : executor_(executor), settings_(settings), run_(run), request_(request),
        options_{run.seed, settings.suites.input} {
    for (const CompilerConfig& config : executor.configs())
      all_configs_.push_back(configs_.emplace(config.label(), &config).first->first);
  }

  /// Returns how many results the run will have. `failures` are the only pairs to run, if they are given.
  std::uint64_t prepare(const std::set<Key>* failures) {
    std::uint64_t count = 0;
    for (const auto& [name, suite] : settings_.suites.suites) {
      std::vector<const Test*> selected =
          request_.selected.contains(name) ? request_.selected.at(name) : std::vector<const Test*>();
      if (failures != nullptr) {
        for (const Test* test : selected)
          for (const std::string& config : all_configs_)
            if (failures->contains({name, test->id, config}))
              some_configs_[test].push_back(config);
        std::erase_if(selected, [&](const Test* test) { return !some_configs_.contains(test); });
      }
      const std::vector<std::vector<const Test*>> waves = order_tests(*suite, selected);
      waves_.resize(std::max(waves_.size(), waves.size()));
      for (const std::vector<const Test*>& wave : waves)
        for (const Test* test : wave)
          for (const Prerequisite& prerequisite : test->spec->prerequisites)
            if (prerequisite.is_strong)
              needed_.insert(suite->find(prerequisite.id));
      for (std::size_t wave = 0; wave < waves.size(); ++wave)
        for (const Test* test : waves[wave]) {
          const bool is_whole = test->spec->agree || needed_.contains(test) || !some_configs_.contains(test);
          count += waves_[wave]
                       .emplace_back(&name, test, is_whole ? &all_configs_ : &some_configs_.at(test))
                       .configs->size();
          if (!test->spec->inputs.parameters.empty())
            inputs_for(*test, options_);
        }
    }
    return count;
  }

  bool start_wave() {
    next_ = 0;
    return ++wave_ < waves_.size();
  }

  std::optional<WorkUnit> next(const Cursors& /*cursors*/) override {
    const std::vector<Job>& wave = waves_[wave_];
    if (next_ == wave.size())
      return std::nullopt;
    WorkUnit work_unit{written_tests,
                       std::min(executor_.source(written_tests).cases_per_work_unit(), wave.size() - next_)};
    for (const Job& job : std::span(wave).subspan(next_, work_unit.count))
      for (const std::string& config : *job.configs)
        if (obstacle(job, config).empty())
          work_unit.hints.tests.push_back({*job.suite, job.test->id, config});
    next_ += work_unit.count;
    return work_unit;
  }

  Store::Extras settle(const WorkUnit& work_unit, std::uint64_t first_case, const Cursor& /*total*/,
                       WorkUnitResult& result) override {
    std::map<Key, SuiteResult*> came;
    for (SuiteResult& one : result.results)
      came[{one.suite, one.test, one.config}] = &one;
    Store::Extras extras{.run = run_.id};
    for (std::uint64_t number = first_case; number < first_case + work_unit.count; ++number) {
      const Job& job = waves_[wave_].at(settled_++);
      std::vector<SuiteResult> own;
      for (const std::string& config : *job.configs) {
        const auto found = came.find({*job.suite, job.test->id, config});
        own.push_back(found != came.end()
                          ? std::move(*found->second)
                          : SuiteResult{{job.test->id, config, Status::skipped, obstacle(job, config)}, *job.suite});
      }
      if (job.test->spec->agree)
        compare(*job.test, own);
      for (SuiteResult& one : own) {
        take(job, number, one, result);
        extras.results.push_back(std::move(one));
      }
    }
    settled_ %= waves_[wave_].size();
    return extras;
  }

  std::optional<std::uint64_t> size() const override {
    std::uint64_t count = 0;
    for (const std::vector<Job>& wave : waves_)
      count += wave.size();
    return count;
  }
  std::size_t window() const override { return 512; }
  std::uint64_t cached() const { return cached_; }

private:
  std::string obstacle(const Job& job, const std::string& config) {
    const std::scoped_lock lock(mutex_);
    for (const Prerequisite& prerequisite : job.test->spec->prerequisites)
      if (const auto found = unmet_.find({*job.suite, prerequisite.id, config});
          prerequisite.is_strong && found != unmet_.end() && prerequisite.id != job.test->id)
        return std::format("{}{}{}{}", blocked_start, prerequisite.id, blocked_middle, status_name(found->second));
    return "";
  }

  void compare(const Test& test, std::vector<SuiteResult>& own) const {
    std::vector<TestResult*> results;
    std::vector<const CompilerConfig*> configs;
    for (SuiteResult& one : own) {
      results.push_back(&one);
      configs.push_back(configs_.at(one.config));
    }
    compare_results(results, configs, test, options_);
  }

  void take(const Job& job, std::uint64_t number, SuiteResult& one, WorkUnitResult& result) {
    if (one.status != Status::passed && one.status != Status::unexpected_pass && needed_.contains(job.test)) {
      const std::scoped_lock lock(mutex_);
      unmet_[{one.suite, one.test, one.config}] = one.status;
    }
    CheckCounts& check_counts = result.tallies[one.config];
    check_counts.checks += one.status != Status::skipped && one.status != Status::not_run ? 1 : 0;
    if (one.status == Status::not_run)
      check_counts = {check_counts.checks, check_counts.not_run + 1, one.detail};
    cached_ += one.is_cached ? 1 : 0;
    if (const std::optional<Suspect>& suspect = one.suspect;
        suspect && one.status == Status::failed && settings_.suites.reduce) {
      const std::vector<SourceFile>& files = suspect->files;
      result.hits.push_back({.case_number = number,
                             .generator = written_tests,
                             .config = one.config,
                             .verdict = suspect->verdict,
                             .detail = suspect->detail,
                             .source = joined(files),
                             .expected = suspect->expected_status < 0
                                             ? std::nullopt
                                             : std::optional(Expected{"", suspect->expected_status}),
                             .extra_flags = suspect->flags,
                             .test = one.suite + "/" + one.test,
                             .arguments = suspect->arguments,
                             .input = suspect->input});
    }
    if (request_.report)
      request_.report(one);
  }

  Executor& executor_;
  const Settings& settings_;
  const Run& run_;
  const SuiteRequest& request_;
  RunnerOptions options_;
  std::map<std::string, const CompilerConfig*> configs_;
  std::vector<std::string> all_configs_;
  std::map<const Test*, std::vector<std::string>> some_configs_;
  std::set<const Test*> needed_; ///< as strong prerequisites
  std::vector<std::vector<Job>> waves_;
  std::size_t wave_ = SIZE_MAX, next_ = 0, settled_ = 0;
  std::uint64_t cached_ = 0;
  std::mutex mutex_; ///< for what follows
  std::map<Key, Status> unmet_;
};

} // namespace

SuiteStatus run_suites(Executor& executor, Store& store, const Settings& settings, Run& run,
                       const SuiteRequest& request, const CampaignHooks& hooks) {
  std::set<Key> failures;
  if (request.only_failures)
    for_each_result(store, run.id, false, [&](const StoredResult& result) {
      if (is_worth_rerunning(result))
        failures.emplace(result.suite, result.test, result.config);
    });
  SuiteScheduler plan(executor, settings, run, request);
  const std::uint64_t count = plan.prepare(request.only_failures ? &failures : nullptr);
  run.planned = std::max(run.planned, count);
  save_run(store, run);
  hooks.log(
      std::format("run {} in {}, with seed {}: {} to do, under", run.id, store.directory().string(), run.seed, count));
  Pipeline pipeline(executor, store, settings, run.seed, hooks);
  pipeline.defer_triage(request.before_reducing != nullptr);
  while (plan.start_wave() && pipeline.run(plan)) {
  }
  if (request.before_reducing)
    request.before_reducing();
  return {pipeline.finish(true), plan.cached()};
}

} // namespace shakedown
