// A worker serves each request with the same `LocalExecutor` that a campaign on one machine has.

#include "farm/service.hpp"

#include "engine/matrix.hpp"
#include "farm/input_archive.hpp"
#include "farm/job.hpp"
#include "farm/worker.hpp"
#include "performance/compare.hpp"
#include "suites/suite.hpp"
#include "support/locking.hpp"
#include "support/strings.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <format>
#include <shared_mutex>
#include <thread>

namespace shakedown {
namespace {

/// A value that the first thread to ask for it makes. If that throws, the next tries again.
template <class T>
class Once {
public:
  T& get(const std::function<std::unique_ptr<T>()>& make) {
    const std::scoped_lock lock(mutex_);
    if (!value_)
      value_ = tbb::this_task_arena::isolate(make);
    return *value_;
  }

private:
  std::mutex mutex_;
  std::unique_ptr<T> value_;
};

struct Share {
  std::vector<std::string> said;
  std::optional<LocalExecutor> executor;
};

/// A job on this machine, with its paths leading to its own copy of the files.
struct Unpacked {
  TempDirectory directory;
  Job job;
  std::mutex mutex{};
  std::map<std::string, Once<Share>> shares{}; ///< by the places of their configs
};

class CompilerService : public Service {
public:
  CompilerService(CompilerRegistry& registry, Bus& bus, const WorkerSettings& settings)
      : registry_(registry), bus_(bus), settings_(settings) {}

  void open(Worker& worker, const std::function<void(const std::string&)>& log) {
    if (!settings_.devices.empty()) {
      DeviceFile file = load_devices(settings_.devices, settings_.device_tags);
      for (const Device& device : file.devices) {
        devices_.push_back({device.name, device.target_name, device.tags});
        settings_.targets.push_back(device.target);
      }
      file.lease = [&](const std::string& name) { return worker.lease_device(name); };
      file.is_out = [&](const std::string& name) { return worker.is_out(name); };
      registry_.use_devices(
          std::move(file), [this, log](const Device& device, const std::string& message, bool is_quarantined) {
            log(message);
            const std::scoped_lock lock(mutex_);
            std::ranges::find(devices_, device.name, &DeviceOffer::name)->trouble = is_quarantined ? message : "";
          });
    }
    allowlist_.emplace(registry_, settings_);
  }

  WorkerInfo offer(const std::set<std::string>& runs) override {
    WorkerInfo info = allowlist_->offer();
    const std::scoped_lock lock(mutex_);
    info.devices = devices_;
    std::erase_if(jobs_, [&](const auto& entry) { return !runs.contains(entry.first); });
    return info;
  }

  Result serve(const std::string& run, const Json& request, const std::function<bool()>& out_of_time) override {
    const std::string what = request.at("do");
    // A comparison has the machine to itself.
    std::unique_lock turn(turnstile_);
    std::unique_lock alone(evaluator_, std::defer_lock);
    std::shared_lock together(evaluator_, std::defer_lock);
    what == "compare" ? alone.lock() : together.lock();
    turn.unlock();
    if (what == "defaults")
      return {default_configs(request.at("target"))};
    if (what == "probe")
      try {
        return {describe(probe(request.at("config")))};
      } catch (const WrongTarget& error) {
        return {{{"wrong_target", error.what()}}};
      }
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Once<Unpacked>> holder =
        jobs_.try_emplace(run, std::make_shared<Once<Unpacked>>()).first->second;
    lock.unlock();
    const auto unpacked = [&]() -> Unpacked& { return holder->get([&] { return unpack(request.at("job")); }); };
    if (what == "compare")
      return {compare(unpacked().job, request)};
    if (what != "bundle")
      return {ask(share_of(unpacked(), request.at("configs")), what, request, out_of_time)};
    try {
      return check_bundle(unpacked(), request);
    } catch (const Unavailable&) {
      throw;
    } catch (const std::runtime_error& error) {
      return {nullptr, error.what(), true};
    }
  }

private:
  std::vector<std::string> default_configs(const std::string& target) {
    std::vector<std::string> lines = LocalProber(registry_).default_configs(allowlist_->target(target));
    const WorkerInfo info = allowlist_->offer();
    std::erase_if(lines, [&](const std::string& line) {
      return info.compiler_for(target, compiler_of(split_plainly(line))) == nullptr;
    });
    if (lines.empty())
      throw Error("this worker has none of the default compilers; name one with --config");
    return lines;
  }

  CompilerConfig probe(const JobConfig& typed) {
    allowlist_->require_allowed(typed.target, typed.line, typed.hash);
    CompilerConfig config = LocalProber(registry_).probe(allowlist_->target(typed.target), typed.line);
    config.name = typed.name.empty() ? config.name : typed.name;
    return config;
  }

  std::unique_ptr<Unpacked> unpack(const std::string& name) {
    auto unpacked = std::unique_ptr<Unpacked>(
        new Unpacked{registry_.checker.process_runner().make_temp_directory(), decode(bus_.fetch(name))});
    Job& job = unpacked->job;
    unpack_files(unpacked->directory.path(), std::exchange(job.files, {}));
    const auto move_here = [&](std::string& path) { path = unpacked_path(unpacked->directory.path(), path); };
    std::ranges::for_each(job.settings.corpus, move_here);
    if (!job.settings.flag_space.empty()) {
      move_here(job.settings.flag_space);
      allowlist_->require_plain(flag_space_words(job.settings.flag_space));
    }
    for (std::string& workload : job.workloads)
      if (fs::path(workload).has_extension())
        move_here(workload);
    for (auto& [suite, path] : job.suites) {
      move_here(path);
      job.settings.suites.suites[suite] = std::make_shared<const Suite>(load_suite(path));
    }
    job.settings.suites.allow_commands = settings_.allow_commands;
    return unpacked;
  }

  Share& share_of(Unpacked& unpacked, const std::vector<std::size_t>& places) {
    Once<Share>& once = *with_lock(unpacked.mutex, [&] { return &unpacked.shares[join(places, " ")]; });
    return once.get([&] {
      const Job& job = unpacked.job;
      std::vector<CompilerConfig> configs;
      std::vector<Features> features;
      for (const std::size_t place : places) {
        registry_.introduce(configs.emplace_back(probe(job.configs.at(place))));
        features.push_back(job.configs[place].features);
      }
      auto share = std::make_unique<Share>();
      share->executor.emplace(
          registry_, std::move(configs), job.settings,
          LocalExecutor::Hooks{[&said = share->said](const std::string& line) { said.push_back(line); }});
      share->executor->limit_features(features);
      share->executor->start(job.seed);
      return share;
    });
  }

  Result check_bundle(Unpacked& unpacked, const Json& request) {
    const std::vector<std::size_t> places = request.at("configs");
    const auto require_same_compilers = [&] {
      for (const std::size_t place : places) {
        const JobConfig& typed = unpacked.job.configs.at(place);
        allowlist_->require_allowed(typed.target, typed.line, typed.hash);
      }
    };
    // A compiler may be replaced after the share is made, or while the tasks run.
    require_same_compilers();
    WorkUnitResult result;
    for (const Task& task : share_of(unpacked, places)
                                .executor->source(request.at("generator"))
                                .tasks(request.at("first"), request.at("count"), request.at("advice")))
      result.add(task());
    require_same_compilers();
    const bool has_worked =
        std::ranges::any_of(result.tallies, [](const auto& entry) { return entry.second.checks > 0; }) ||
        std::ranges::any_of(result.results, [](const SuiteResult& one) { return one.status != Status::not_run; });
    const std::string cause = !result.tallies.empty()   ? result.tallies.begin()->second.cause
                              : !result.results.empty() ? result.results[0].detail
                                                        : "";
    // A written test may be at fault by itself.
    return {result, has_worked ? "" : cause, has_worked || result.results.empty(),
            std::ranges::any_of(result.tallies, [](const auto& entry) { return entry.second.not_run > 0; }) ||
                std::ranges::count(result.results, Status::not_run, &SuiteResult::status) > 0};
  }

  Json ask(Share& share, const std::string& what, const Json& request, const std::function<bool()>& out_of_time) {
    LocalExecutor& executor = *share.executor;
    if (what == "source")
      return {{"cases_per_bundle", executor.source(request.at("generator")).cases_per_work_unit()},
              {"said", share.said}};
    const Failure failure =
        what != "is_fixed" ? request.at("hit").get<Failure>() : Failure{.config = request.at("config")};
    const auto config = std::ranges::find(executor.configs(), failure.config, &CompilerConfig::label);
    if (config == executor.configs().end())
      throw Error("the request is for a config that it does not name");
    if (what == "is_fixed") {
      const Finding finding = request.at("finding");
      allowlist_->require_plain(finding.flags);
      return (settings_.allow_commands || !is_tried_by_script(finding)) && executor.is_fixed(finding, *config);
    }
    allowlist_->require_plain(failure.extra_flags);
    if (what == "guilty_pass")
      return executor.guilty_pass(failure, request.at("common"));
    return what == "shape" ? Json(executor.shape(failure)) : Json(executor.examine(failure, out_of_time));
  }

  Json compare(const Job& job, const Json& request) {
    const std::vector configs{probe(job.configs.front()), probe(job.configs.back())};
    const std::vector<Workload> workloads = load_workloads(job.workloads, configs);
    if (!settings_.allow_commands && std::ranges::count(workloads, Workload::Kind::commands, &Workload::kind) > 0)
      throw Error("a workload has commands of its own, which a worker runs only with --allow-commands");
    const BenchReport report =
        compare_configs(registry_, configs[0], configs[1], workloads,
                        {request.at("thresholds"), request.at("seconds"), job.seed, [](const std::string&) {}});
    return {{"report", report_to_json(report)},
            {"findings", report.findings},
            {"not_run", report.not_run},
            {"measured", report.measured}};
  }

  CompilerRegistry& registry_;
  Bus& bus_;
  WorkerSettings settings_;
  std::optional<CompilerAllowlist> allowlist_;
  std::mutex turnstile_;
  std::shared_mutex evaluator_;
  std::mutex mutex_; ///< for what follows
  std::vector<DeviceOffer> devices_;
  std::map<std::string, std::shared_ptr<Once<Unpacked>>> jobs_; ///< by run
};

/// A worker may start before its server does.
std::unique_ptr<Bus> await_server(ProcessRunner& process_runner, const WorkerSettings& settings,
                                  const std::function<void(const std::string&)>& log) {
  for (bool has_said = false;; std::this_thread::sleep_for(std::chrono::milliseconds(500)))
    try {
      process_runner.throw_if_interrupted();
      return std::make_unique<Bus>(settings.url, "shakedown worker " + settings.name);
    } catch (const NoServer& error) {
      if (!std::exchange(has_said, true))
        log(std::format("{}; trying again", error.what()));
    }
}

} // namespace

void run_worker(CompilerRegistry& registry, const WorkerSettings& settings,
                const std::function<void(const std::string&)>& log) {
  ProcessRunner& process_runner = registry.checker.process_runner();
  const std::unique_ptr<Bus> bus = await_server(process_runner, settings, log);
  Worker worker(process_runner, *bus, settings.name, settings.jobs, log);
  CompilerService service(registry, *bus, settings);
  service.open(worker, log);
  const WorkerInfo info = service.offer({});
  log(std::format("the worker {} is on {}; jobs: {}, compilers: {}, targets: {}, boards: {}", settings.name,
                  public_url(settings.url), settings.jobs, info.compilers.size(), info.targets.size(),
                  info.devices.size()));
  worker.run(service);
}

} // namespace shakedown
