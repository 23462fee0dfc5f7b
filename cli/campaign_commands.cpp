// fuzz, gen, findings and repro.

#include "cli/open_campaign.hpp"
#include "cli/output.hpp"
#include "cli/startup_watchdog.hpp"
#include "engine/known_findings.hpp"
#include "findings/finding_json.hpp"
#include "findings/repro.hpp"
#include "strategies/strategy.hpp"
#include "support/output_file.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <print>
#include <random>

namespace shakedown {
namespace {

nlohmann::json campaign_json(const Summary& summary, const fs::path& directory) {
  nlohmann::json object = summary_json(summary, directory / "findings");
  object["seed"] = summary.seed;
  object["waiting"] = summary.waiting;
  object["known_but_fixed"] = nlohmann::json::array();
  for (const Finding& finding : summary.known_but_fixed)
    object["known_but_fixed"].push_back({{"id", finding.id}, {"signature", finding.signature}});
  if (summary.systematic_share)
    object["systematic_share"] = *summary.systematic_share;
  return object;
}

int run_and_report(Session& session, const Options& options, const Settings& settings, StartupWatchdog& watchdog) {
  const std::vector<Finding> known =
      settings.known.empty() ? std::vector<Finding>() : load_known_findings(settings.known);
  OpenCampaign campaign(session, settings, known);
  CompilerRegistry& registry = campaign.registry();
  const RunStatus status = campaign.run([&](CampaignHooks hooks) {
    hooks.on_started = [&] { watchdog.cancel(); };
    return run_campaign(campaign.executor(), registry.checker.process_runner(), campaign.store(), settings, hooks);
  });
  Summary summary = summarise(campaign.store());
  compare_with_known(summary, known, campaign.store(), status.interrupted ? nullptr : &campaign.executor());
  if (options.json) {
    nlohmann::json object = campaign_json(summary, settings.out);
    const auto per_case = [&](std::uint64_t total) {
      return ratio(static_cast<double>(total), static_cast<double>(status.sized_cases));
    };
    if (!settings.hunt.empty())
      object["regressions"] = object["findings"];
    object["run"] = {{"cases", status.cases},
                     {"checks", status.checks},
                     {"not_run", status.not_run},
                     {"seconds", status.seconds},
                     {"cpu_seconds", status.cpu_seconds},
                     {"compiler_seconds", registry.checker.compile_seconds()},
                     {"program_seconds", registry.checker.run_seconds()},
                     {"triage_seconds", status.triage_seconds},
                     {"body_bytes_per_case", per_case(status.body_bytes)},
                     {"inputs_per_case", per_case(status.inputs)},
                     {"traits", status.traits},
                     {"untested_configs", status.untested_configs},
                     {"interrupted", status.interrupted}};
    print_json(object);
  } else {
    print_summary(summary, settings.out / "findings");
  }
  return status.not_run > 0 || !status.untested_configs.empty() ? could_not : status_of(summary);
}

int run(Session& session, const Options& options, const Settings& settings) {
  OpenCampaign::start(session, settings);
  StartupWatchdog watchdog(settings);
  try {
    return run_and_report(session, options, settings, watchdog);
  } catch (const Interrupted&) {
    if (!watchdog.has_expired())
      throw;
    throw Error(std::format("no config was tested: start-up took {}, which exceeds the time limit (--time, --cpu-time)",
                            format_duration(get_elapsed_seconds(settings))));
  }
}

} // namespace

int fuzz(Session& session, const Options& options) { return run(session, options, settings_of(options)); }

int hunt(Session& session, const Options& options, const std::string& directory) {
  Settings settings = settings_of(options);
  settings.matrix[0].configs = {options.good, options.bad};
  settings.out = directory;
  if (!settings.time && !settings.cpu_time && !settings.cases)
    settings.time = 120;
  for (const std::string& name : options.metrics)
    if (info_of(settings.hunt.emplace_back(parse_metric(name))).gap == 0)
      throw Error(std::format(
          "{} cannot be hunted; the metrics for that are size, instructions, dead-code and compile-time", name));
  if (settings.hunt.empty())
    settings.hunt = {Metric::size, Metric::instructions, Metric::dead_code, Metric::compile_time};
  return run(session, options, settings);
}

int gen(Session& session, const Options& options) {
  const StrategyDefinition generator = find_strategy(!options.generators.empty() ? options.generators[0]
                                                     : options.corpus.empty()    ? "random"
                                                                                 : "mutate");
  if (!generator.file)
    throw Error(std::format("the {} generator's cases cannot check themselves; use it with 'fuzz'", generator.name));
  const std::uint64_t cases = options.cases.value_or(generator.default_file_cases), most = generator.max_file_cases;
  if (cases < 1 || cases > most)
    throw Error(std::format("a file from the {} generator holds from 1 to {}", generator.name, counted(most, "case")));
  Target target = load_target(options.targets.empty() ? "host" : options.targets[0]);
  target.runner.clear(); // nothing is run
  target.memory.reset();
  const std::uint64_t seed = options.seed.value_or(std::random_device()());
  if (!options.seed)
    session.log(std::format("seed {}", seed));
  CompilerRegistry& registry = session.start(0);
  std::string text;
  session.with_threads([&] {
    const CompilerConfig config =
        probe_config(registry.checker.process_runner(), std::make_shared<const Target>(target), {target.compiler});
    text = std::format("/* shakedown's {} generator, seed {}, for {}. Exits 0 if every result is right. */\n\n",
                       generator.name, seed, target.triple) +
           generator.file(registry.checker, config, {.corpus = options.corpus, .seed = seed, .cases = cases});
  });
  options.out.empty() || options.out == "-"
      ? std::print("{}", text)
      : write_output_file(options.out, OutputFormat::generated_source, text, options.corpus);
  return nothing_wrong;
}

int findings(Session& session, const Options& options) {
  Store store(options.out, Store::Access::read);
  const Summary summary = summarise(store);
  if (!options.known.empty()) {
    const std::size_t known_count = append_known_findings(options.known, store);
    session.log(std::format("{0} now holds {1}; give it to fuzz with --known {0}", shell_quote(options.known),
                            counted(known_count, "finding")));
  }
  options.json ? print_json(campaign_json(summary, options.out))
               : print_summary(summary, store.directory() / "findings");
  return status_of(summary);
}

int repro(Session& /*session*/, const Options& options) {
  Store store(options.out, Store::Access::read);
  std::vector<Finding> matches = store.findings();
  std::string id = options.id;
  std::ranges::transform(id, id.begin(), [](unsigned char letter) { return std::tolower(letter); });
  std::erase_if(matches, [&](const Finding& finding) { return !finding.id.starts_with(id); });
  if (matches.size() != 1)
    throw Error(std::format("{} finding in {} has an id that starts with '{}'; 'shakedown findings' lists them",
                            matches.empty() ? "no" : "more than one", options.out, options.id));
  const Finding& finding = matches[0];
  if (!options.zip.empty()) {
    write_output_file(options.zip, OutputFormat::zip, zip_of(finding.id, finding.files));
    std::print("{}\n", options.zip);
    return nothing_wrong;
  }
  // What the user has edited there stays.
  Files missing = finding.files;
  std::erase_if(missing, [&](const auto& file) { return fs::exists(store.get_repro_directory(finding) / file.first); });
  write_directory(store.get_repro_directory(finding), missing);
  std::print("{}\n", store.get_repro_directory(finding).string());
  return nothing_wrong;
}

} // namespace shakedown
