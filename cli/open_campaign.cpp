#include "cli/open_campaign.hpp"

#include "cli/output.hpp"
#include "engine/known_findings.hpp"
#include "engine/matrix.hpp"
#include "farm/remote_executor.hpp"
#include "findings/repro.hpp"
#include "support/strings.hpp"

#include <format>

namespace shakedown {
namespace {

/// A coordinator's threads only wait.
constexpr std::size_t farm_threads = 6;
constexpr double min_deadline = 3;
constexpr std::size_t max_configs_shown = 10;

std::string status_line(const RunStatus& status) {
  return std::format("{}, {}, {:.0f} checks/s, {}{}{}", counted(status.cases, "case"), counted(status.checks, "check"),
                     ratio(static_cast<double>(status.checks), status.seconds), counted(status.findings, "finding"),
                     status.not_run > 0 ? std::format(", {} not run", status.not_run) : "",
                     status.seconds_left ? ", " + format_duration(*status.seconds_left) + " left" : "");
}

} // namespace

Settings settings_of(const Options& options, bool is_file_named) {
  if (is_file_named && !options.files.empty() && fs::is_directory(options.files[0]))
    throw Error(std::format(
        "{0} is a folder, not a campaign file; to go on with the campaign in it, repeat its command with --out {0}",
        shell_quote(options.files[0])));
  Settings settings;
  if (is_file_named && !options.files.empty())
    settings = parse_campaign(read_file(options.files[0]), options.files[0]);
  if (!options.configs.empty())
    settings.matrix = {{settings.matrix[0].targets, options.configs}};
  for (MatrixBlock& block : settings.matrix)
    block.targets = options.targets.empty() ? block.targets : options.targets;
  if (!options.generators.empty())
    settings.generators.clear();
  for (const std::string& name : options.generators)
    settings.generators.push_back(find_strategy(name).name);
  settings.corpus = options.corpus.empty() ? settings.corpus : options.corpus;
  settings.guide |= options.guide;
  if (options.cases || !options.time.empty() || !options.cpu_time.empty()) {
    const auto duration = [](const std::string& text) {
      return text.empty() ? std::nullopt : std::optional(parse_duration(text));
    };
    settings.cases = options.cases;
    settings.time = duration(options.time);
    settings.cpu_time = duration(options.cpu_time);
  }
  if (!options.compile_timeout.empty())
    settings.compile_timeout = parse_duration(options.compile_timeout);
  if (!options.explore.empty())
    settings.explore = parse_exploration(options.explore);
  settings.flag_space = options.flag_space.empty() ? settings.flag_space : options.flag_space;
  if (!settings.flag_space.empty() && !settings.explore)
    settings.explore = parse_exploration("pairs");
  settings.known = options.known.empty() ? settings.known : options.known;
  settings.devices = options.devices.empty() ? settings.devices : options.devices;
  settings.device_tags = options.device_tags.empty() ? settings.device_tags : options.device_tags;
  settings.seed = options.seed ? options.seed : settings.seed;
  settings.jobs = options.jobs > 0 ? options.jobs : settings.jobs;
  settings.out = options.out.empty() ? settings.out : fs::path(options.out);
  FarmSettings& farm = settings.farm;
  farm = {options.farm.empty() ? farm.url : options.farm, options.farm_tries,
          options.farm_deadline.empty() ? farm.deadline : parse_duration(options.farm_deadline),
          options.farm_patience.empty() ? farm.patience : parse_duration(options.farm_patience)};
  if (farm.deadline < min_deadline)
    throw Error(std::format("--farm-deadline must be at least {}s, as workers report every second", min_deadline));
  if (!farm.url.empty() && !settings.devices.empty())
    throw Error("on a farm, boards belong to workers: give the file of devices to 'shakedown worker'");
  return settings;
}

OpenCampaign::OpenCampaign(Session& session, Settings settings, std::vector<Finding> known,
                           decltype(StrategyContext::trace) trace)
    : session_(session), settings_(std::move(settings)), known_(std::move(known)), registry_(start(session, settings_)),
      notifier_(registry_.checker.process_runner(), settings_.notices, fs::absolute(settings_.out),
                session.get_logger()) {
  const LocalExecutor::Hooks hooks{session.get_logger(), std::move(trace)};
  notify_failure([&] {
    if (!settings_.farm.url.empty()) {
      std::unique_ptr<RemoteExecutor> farm =
          join_farm(registry_.checker.process_runner(), settings_, {hooks, [this](const std::string& message) {
                                                                      session_.log(message);
                                                                      notifier_.send({"quarantine", message});
                                                                    }});
      farm->take_over(store_.emplace(settings_.out, Store::Access::write));
      executor_ = std::move(farm);
      return;
    }
    use_devices();
    std::vector<CompilerConfig> configs = probe_configs();
    if (skipped_configs_.empty())
      session.require_devices_used(configs);
    executor_ = std::make_unique<LocalExecutor>(registry_, std::move(configs), settings_, hooks);
    store_.emplace(settings_.out, Store::Access::write);
    for (const CompilerConfig& config : executor_->configs())
      for (const Device& device :
           config.target->devices ? config.target->devices->file().devices : std::vector<Device>())
        store_->set_device(device.name, device.target_name, "");
  });
}

CompilerRegistry& OpenCampaign::start(Session& session, const Settings& settings) {
  return session.start(settings.farm.url.empty() ? settings.jobs : farm_threads, settings.compile_timeout);
}

std::vector<CompilerConfig> OpenCampaign::probe_configs() {
  // Written tests need every config, and a hunt needs both of its own.
  if (!settings_.suites.suites.empty() || !settings_.hunt.empty())
    return build_matrix(registry_, settings_.matrix);
  TimeLimitedProber prober(registry_, settings_);
  std::vector<CompilerConfig> configs = build_matrix(prober, settings_.matrix);
  std::set<std::string> skipped = prober.get_skipped_configs();
  for (const CompilerConfig& config : configs) {
    registry_.introduce(config);
    skipped.erase(config.label()); // two blocks may name one config
  }
  skipped_configs_.assign(skipped.begin(), skipped.end());
  return configs;
}

void OpenCampaign::use_devices() {
  const std::vector<std::string> targets = session_.use_devices(
      settings_.devices, settings_.device_tags,
      [this](const Device& device, const std::string& message, bool is_quarantined) {
        if (store_)
          store_->set_device(device.name, device.target_name, is_quarantined ? message : "");
        if (is_quarantined)
          notifier_.send({"quarantine", message});
      },
      [this](const std::string& name) { return store_ && store_->is_device_out(name); });
  for (MatrixBlock& block : settings_.matrix)
    block.targets = block.targets.empty() ? targets : block.targets;
}

void OpenCampaign::notify_failure(const std::function<void()>& work) {
  try {
    session_.with_threads(work);
  } catch (const std::runtime_error& error) {
    notifier_.send({"ended", "the campaign has failed", error.what()});
    throw;
  }
}

RunStatus OpenCampaign::run(const std::function<RunStatus(const CampaignHooks&)>& work) {
  const auto progress = [&](const RunStatus& now) {
    session_.status(status_line(now));
    notifier_.still_alive();
  };
  const auto found = [&](const Finding& finding) {
    if (!KnownFindings(known_, *store_, executor_.get()).contains(finding))
      notifier_.send(
          {"finding",
           std::format("new finding {}: {}: {}", finding.id, verdict_name(finding.get_verdict()), finding.signature),
           finding.files.at("report.md"), finding.id + ".zip", zip_of(finding.id, finding.files)});
  };
  RunStatus status;
  notify_failure([&] { status = work({session_.get_logger(), progress, found}); });
  status.seconds_left.reset();
  status.untested_configs.append_range(skipped_configs_);
  if (const std::vector<std::string>& untested = status.untested_configs; !untested.empty())
    session_.log(std::format("{} not tested within the time limit; raise the limit or --jobs:\n  {}{}",
                             counted(untested.size(), "config"),
                             join(untested | std::views::take(max_configs_shown), "\n  "),
                             untested.size() > max_configs_shown ? "\n  ... (--json lists all)" : ""));
  notifier_.send({"ended", std::format("the campaign {}: {}", status.interrupted ? "was interrupted" : "has ended",
                                       status_line(status))});
  session_.log(std::format(
      "{} {} in {} ({} of CPU, {})", status.interrupted ? "interrupted after" : "ran", counted(status.checks, "check"),
      format_duration(status.seconds), format_duration(status.cpu_seconds),
      !settings_.farm.url.empty()
          ? "on the farm"
          : std::format("{:.0f}% in compilers", 100 * ratio(registry_.checker.compile_seconds(), status.cpu_seconds))));
  return status;
}

} // namespace shakedown
