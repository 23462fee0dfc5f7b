#include "farm/remote_executor.hpp"

#include "engine/matrix.hpp"
#include "farm/dispatcher.hpp"
#include "farm/input_archive.hpp"
#include "farm/job.hpp"
#include "suites/runner.hpp"
#include "support/file_names.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <format>
#include <numeric>
#include <ranges>

namespace shakedown {
namespace {

using Places = std::vector<std::size_t>; ///< among the configs

/// Enough that a worker that ends a task finds another, even while the pipeline waits for a slow one.
constexpr std::size_t tasks_per_job = 3;

Json value_of(const Answer& answer) {
  if (answer.kind != Answer::Kind::done)
    throw Unavailable((answer.worker.empty() ? "" : "on the worker " + answer.worker + ": ") + answer.trouble);
  return decode(answer.value);
}

class RemoteSite final : public RemoteExecutor, Prober {
public:
  RemoteSite(ProcessRunner& process_runner, Settings settings, FarmHooks hooks)
      : settings_(std::move(settings)), hooks_(std::move(hooks)),
        dispatcher_(process_runner, settings_.farm, {hooks_.log, hooks_.alarm}),
        configs_(build_matrix(*this, settings_.matrix)) {
    for (const CompilerConfig& config : configs_)
      job_.configs.push_back(typed_.at(config.label()));
    for (const Group& group : group_by_model(configs_))
      for (const CompilerConfig* config : group.configs)
        job_.configs[place_of(config->label())].features = group.features;
  }

  const std::vector<CompilerConfig>& configs() const override { return configs_; }
  std::string compiler_hash(const CompilerConfig& config) override { return typed_.at(config.label()).hash; }
  std::size_t lookahead() const override { return tasks_per_job * std::max<std::size_t>(dispatcher_.jobs(), 1); }
  double remote_cpu_seconds() const override { return dispatcher_.cpu_seconds(); }

  void take_over(Store& store) override {
    if (const std::optional<std::string> last = store.setting("farm run"))
      dispatcher_.forget(*last);
    store.set_setting("farm run", dispatcher_.run());
    store.set_setting("farm", public_url(settings_.farm.url));
  }

  void start(std::uint64_t seed) override {
    job_.seed = seed;
    job_.settings = settings_;
    std::vector<std::string> paths;
    const auto take_along = [&](std::string& path) {
      if (!fs::exists(path))
        throw Error(std::format("there is no file or folder {}", path));
      paths.push_back(path = fs::absolute(path).lexically_normal());
    };
    std::ranges::for_each(job_.settings.corpus, take_along);
    if (!settings_.flag_space.empty())
      take_along(job_.settings.flag_space);
    for (const auto& [name, suite] : settings_.suites.suites) {
      take_along(job_.suites[name] = suite->path);
      for (const Test& test : suite->tests)
        paths = std::move(paths) + test.sources + Arguments{test.settings, test.reference, test.spec->output_file};
    }
    for (std::string& workload : job_.workloads)
      if (fs::path(workload).has_extension()) {
        take_along(workload);
        paths.push_back(is_commands(workload) ? fs::path(workload).parent_path().string() : "");
      }
    std::erase(paths, "");
    job_.files = pack_files(paths);
    job_name_ = dispatcher_.keep(encode(job_));
    job_.files.clear();
  }

  bool is_fixed(const Finding& finding, const CompilerConfig& config) override {
    return call("is_fixed", share_of(place_of(config.label())), {{"finding", finding}, {"config", config.label()}});
  }

  Strategy& source(const std::string& generator) override {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Strategy>& source = sources_[generator];
    if (!source)
      source = std::make_unique<RemoteSource>(*this, generator);
    return *source;
  }

  std::optional<GuiltyPass> guilty_pass(const Failure& failure, const GuiltyPass& common) override {
    return call("guilty_pass", places_for(failure), {{"hit", failure}, {"common", common}})
        .get<std::optional<GuiltyPass>>();
  }
  std::vector<std::string> shape(const Failure& failure) override {
    return call("shape", places_for(failure), {{"hit", failure}});
  }
  TriageResult examine(const Failure& failure, const std::function<bool()>& out_of_time) override {
    TriageResult triage_result = call("examine", places_for(failure), {{"hit", failure}}, out_of_time);
    if (triage_result.finding)
      require_plain_names(*triage_result.finding);
    return triage_result;
  }

  BenchReport compare(const std::vector<std::string>& workloads, const BenchSettings& settings) override {
    job_.workloads = workloads;
    start(settings.seed);
    const bool has_commands = std::ranges::any_of(workloads, is_commands);
    dispatcher_.await_workers(needs_of(everything(), has_commands));
    const Json value = value_of(dispatcher_.wait(submit(
        "compare", everything(), {{"thresholds", settings.thresholds}, {"seconds", settings.seconds}}, has_commands)));
    BenchReport report = report_from_json(value.at("report"));
    value.at("findings").get_to(report.findings);
    value.at("not_run").get_to(report.not_run);
    value.at("measured").get_to(report.measured);
    std::ranges::for_each(report.findings, require_plain_names);
    return report;
  }

private:
  /// Sends each bundle off at once, in a part for each compiler. Its tasks only wait.
  class RemoteSource : public Strategy {
  public:
    RemoteSource(RemoteSite& executor, std::string generator)
        : executor_(executor), generator_(std::move(generator)), shares_(executor.shares_for(generator_)) {
      std::vector<std::shared_future<Answer>> answers;
      for (const Places& share : shares_)
        answers.push_back(executor.submit("source", share, {{"generator", generator_}}));
      for (const std::shared_future<Answer>& answer : answers) {
        const Json value = value_of(executor.dispatcher_.wait(answer));
        cases_per_bundle_ = value.at("cases_per_bundle");
        std::ranges::for_each(value.at("said").get<std::vector<std::string>>(), executor.hooks_.log);
      }
    }

    std::uint64_t cases_per_work_unit() const override { return cases_per_bundle_; }

    std::vector<Task> tasks(std::uint64_t first, std::uint64_t count, const ScheduleHints& hints) override {
      std::vector<Task> tasks;
      for (const Places& share : shares_)
        for (const bool with_commands : {false, true}) {
          std::vector<std::string> labels;
          for (const std::size_t place : share)
            if (std::string label = executor_.configs_[place].label(); !hints.resting.contains(label))
              labels.push_back(std::move(label));
          ScheduleHints own = hints;
          std::erase_if(own.tests, [&](const Assignment& one) {
            return std::ranges::count(labels, one.config) == 0 || test_of(one).spec->has_commands() != with_commands;
          });
          if (generator_ == written_tests ? own.tests.empty() : with_commands || labels.empty())
            continue;
          std::ranges::for_each(own.tests, [&](const Assignment& one) { trace(one); });
          const std::shared_future<Answer> answer = executor_.submit(
              "bundle", share, {{"generator", generator_}, {"first", first}, {"count", count}, {"advice", own}},
              with_commands);
          tasks.emplace_back([this, answer, labels, count, tests = std::move(own.tests)] {
            return result_of(executor_.dispatcher_.wait(answer), labels, count, tests);
          });
        }
      return tasks;
    }

  private:
    const Test& test_of(const Assignment& one) const {
      return *executor_.settings_.suites.suites.at(one.suite)->find(one.test);
    }

    void trace(const Assignment& one) const {
      const Test& test = test_of(one);
      if (executor_.hooks_.trace && !test.spec->inputs.parameters.empty())
        for (const Input& input : inputs_for(test, {executor_.job_.seed, executor_.settings_.suites.input}))
          executor_.hooks_.trace(one, assignments_of(test.spec->inputs, input));
    }

    static WorkUnitResult result_of(const Answer& answer, const std::vector<std::string>& labels, std::uint64_t count,
                                    const std::vector<Assignment>& tests) {
      if (const Json value = answer.value.empty() ? Json() : decode(answer.value); !value.is_null())
        return value;
      WorkUnitResult result;
      for (const Assignment& one : tests)
        result.results.push_back({{one.test, one.config, Status::not_run, answer.trouble}, one.suite});
      for (const std::string& label : tests.empty() ? labels : std::vector<std::string>{})
        result.tallies[label] = {0, count, answer.trouble};
      return result;
    }

    RemoteSite& executor_;
    std::string generator_;
    std::vector<Places> shares_;
    std::uint64_t cases_per_bundle_ = 1;
  };

  static bool is_commands(const std::string& workload) { return boost::iends_with(workload, ".toml"); }

  /// A finding's files are written on this machine.
  static void require_plain_names(const Finding& finding) {
    if (!is_plain_file_name(finding.id) || !std::ranges::all_of(std::views::keys(finding.files), is_plain_file_name))
      throw Unavailable("a worker sent a finding whose files would lie outside its folder");
  }

  std::shared_ptr<const Target> target(const std::string& name) override {
    return std::make_shared<const Target>(load_target(name));
  }

  std::vector<std::string> default_configs(const std::shared_ptr<const Target>& target) override {
    const Needs needs{SHAKEDOWN_VERSION, {{target->name, "", ""}}, settings_.device_tags};
    dispatcher_.await_workers(needs);
    return value_of(dispatcher_.wait(dispatcher_.submit(needs, true, {{"do", "defaults"}, {"target", target->name}})));
  }

  /// Of the builds of that compiler on the farm, takes the one that the most jobs have.
  CompilerConfig probe(const std::shared_ptr<const Target>& target, const Arguments& line) override {
    const std::string compiler = compiler_of(line);
    if (compiler.empty())
      throw Error(std::format("the config '{}' must start with a compiler, as in 'gcc-12 -O2'", join_words(line)));
    Needs needs{SHAKEDOWN_VERSION,
                {{target->name, compiler, ""}},
                settings_.device_tags,
                flag_that_runs_code(line).has_value()};
    const std::vector<WorkerInfo> workers = dispatcher_.await_workers(needs);
    std::map<std::string, std::uint64_t> jobs;
    for (const WorkerInfo& worker : workers)
      jobs[worker.compiler_for(target->name, compiler)->hash] += worker.jobs;
    JobConfig typed{target->name, line,
                    std::ranges::max_element(jobs, {}, [](const auto& entry) { return entry.second; })->first};
    needs.tools[0].hash = typed.hash;
    const Json value =
        value_of(dispatcher_.wait(dispatcher_.submit(needs, true, {{"do", "probe"}, {"config", typed}})));
    if (value.contains("wrong_target"))
      throw WrongTarget(value.at("wrong_target").get<std::string>());
    CompilerConfig config = described(value, target);
    typed.name = config.name;
    for (const WorkerInfo& worker : workers)
      if (!needs.are_met_by(worker))
        hooks_.log(std::format("the worker {} has another build of {}, and gets no work under {}", worker.name,
                               compiler, config.label()));
    const std::scoped_lock lock(mutex_);
    typed_[config.label()] = typed;
    return config;
  }

  std::size_t place_of(const std::string& label) const {
    return static_cast<std::size_t>(std::ranges::find(configs_, label, &CompilerConfig::label) - configs_.begin());
  }

  Places everything() const {
    Places all(configs_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  /// The configs with that one's compiler and target.
  Places share_of(std::size_t place) const {
    Places share = everything();
    if (settings_.hunt.empty())
      std::erase_if(
          share, [&, tools = needs_of({place}).tools](std::size_t other) { return needs_of({other}).tools != tools; });
    return share;
  }

  std::vector<Places> shares_for(const std::string& generator) const {
    if (generator != written_tests && find_strategy(generator).needs_all_configs)
      return {everything()};
    std::vector<Places> shares;
    std::set<std::size_t> taken;
    for (const std::size_t place : everything())
      if (!taken.contains(place))
        std::ranges::copy(shares.emplace_back(share_of(place)), std::inserter(taken, taken.end()));
    return shares;
  }

  Places places_for(const Failure& failure) const {
    return has_own_judge(failure) && find_strategy(failure.generator).needs_all_configs
               ? everything()
               : share_of(place_of(failure.config));
  }

  Needs needs_of(const Places& places, bool commands = false) const {
    std::set<Needs::Tool> tools;
    for (const std::size_t place : places) {
      const JobConfig& config = job_.configs[place];
      tools.insert({config.target, compiler_of(config.line), config.hash});
      commands = commands || flag_that_runs_code(config.line);
    }
    return {SHAKEDOWN_VERSION, {tools.begin(), tools.end()}, settings_.device_tags, commands};
  }

  std::shared_future<Answer> submit(std::string_view what, const Places& places, Json request, bool commands = false) {
    request.update({{"do", what}, {"job", job_name_}, {"configs", places}});
    return dispatcher_.submit(needs_of(places, commands), what != "bundle", request);
  }

  Json call(std::string_view what, const Places& places, Json request, const std::function<bool()>& out_of_time = {}) {
    return value_of(dispatcher_.wait(submit(what, places, std::move(request)), out_of_time));
  }

  Settings settings_;
  FarmHooks hooks_;
  Dispatcher dispatcher_;
  std::mutex mutex_;
  std::map<std::string, JobConfig> typed_; ///< by label
  std::vector<CompilerConfig> configs_;
  Job job_;
  std::string job_name_;
  std::map<std::string, std::unique_ptr<Strategy>> sources_;
};

} // namespace

std::unique_ptr<RemoteExecutor> join_farm(ProcessRunner& process_runner, const Settings& settings,
                                          const FarmHooks& hooks) {
  return std::make_unique<RemoteSite>(process_runner, settings, hooks);
}

} // namespace shakedown
