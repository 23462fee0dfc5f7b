// bench and bisect.

#include "cli/open_campaign.hpp"
#include "cli/output.hpp"
#include "engine/matrix.hpp"
#include "farm/remote_executor.hpp"
#include "findings/bisect.hpp"
#include "findings/repro.hpp"
#include "performance/compare.hpp"
#include "support/output_file.hpp"
#include "support/strings.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <print>
#include <random>

namespace shakedown {
namespace {

std::map<Metric, double> thresholds_of(const Options& options) {
  std::map<Metric, double> thresholds;
  for (const std::string& name : options.metrics)
    thresholds[parse_metric(name)] = info_of(parse_metric(name)).threshold;
  if (thresholds.contains(Metric::dead_code))
    throw Error("dead-code is a metric for --hunt and for 'reduce' only");
  for (const MetricInfo& info :
       options.metrics.empty() ? metrics().first(metrics().size() - 1) : std::span<const MetricInfo>())
    thresholds[info.metric] = info.threshold;
  // One for all metrics comes before those for one.
  for (const bool named : {false, true})
    for (const std::string& typed : options.thresholds)
      if (const std::size_t equals = typed.find('='); named == (equals != std::string::npos))
        for (auto& [metric, threshold] : thresholds)
          if (!named || parse_metric(typed.substr(0, equals)) == metric)
            threshold = parse_percentage(typed.substr(equals + 1));
  return thresholds;
}

std::vector<BenchReport> stored_reports(Store& store) {
  std::vector<BenchReport> reports;
  for (const std::string& text : store.benchmarks())
    reports.push_back(report_from_json(text));
  return reports;
}

void validate_bench_outputs(const Options& options) {
  std::vector<std::string> input_paths = options.workloads + Arguments{options.devices};
  std::erase_if(input_paths, [](const fs::path& path) { return !fs::is_regular_file(path); }); // built-in workloads
  validate_output_path(options.html, OutputFormat::bench_html, input_paths);
  validate_output_path(options.csv, OutputFormat::bench_csv, input_paths);
  if (!options.html.empty() && !options.csv.empty() &&
      fs::weakly_canonical(fs::absolute(options.html)) == fs::weakly_canonical(fs::absolute(options.csv)))
    throw Error(std::format("--html and --csv both name {}", options.csv));
}

void write_files(const Options& options, const std::vector<BenchReport>& reports) {
  if (!options.html.empty())
    write_output_file(options.html, OutputFormat::bench_html, reports_html(reports));
  if (!options.csv.empty())
    write_output_file(options.csv, OutputFormat::bench_csv,
                      reports_csv(options.history ? reports : std::vector{reports.back()}));
}

int show_history(const Options& options, const fs::path& directory) {
  Store store(directory, Store::Access::read);
  const std::vector<BenchReport> reports = stored_reports(store);
  if (reports.empty())
    throw Error(std::format("no comparison has been stored in {}", directory.string()));
  write_files(options, reports);
  std::vector<Series> history = history_of(reports);
  const std::map<Metric, double> wanted = thresholds_of(options);
  std::erase_if(history, [&](const Series& series) {
    return !wanted.contains(series.metric) ||
           (!options.workloads.empty() && std::ranges::count(options.workloads, series.workload) == 0);
  });
  nlohmann::json list = nlohmann::json::array();
  for (const Series& series : history) {
    nlohmann::json& entry = list.emplace_back(nlohmann::json{
        {"target", series.target}, {"workload", series.workload}, {"metric", info_of(series.metric).name}});
    for (const auto& [label, level, is_change] : series.points)
      entry["points"].push_back(
          {{"label", label}, {"ratio", level.ratio}, {"low", level.low}, {"high", level.high}, {"change", is_change}});
  }
  options.json ? print_json({{"history", list}}) : std::print("{}", history_table(history));
  return nothing_wrong;
}

/// Says which metrics some workloads lack. That is an error if the user named them.
void name_gaps(Session& session, BenchReport& report, const BenchSettings& settings, bool were_named) {
  for (const auto& [metric, threshold] : settings.thresholds) {
    std::vector<std::string> lacking = report.measured;
    for (const Comparison& row : report.comparisons)
      if (row.metric == metric)
        std::erase(lacking, row.workload.substr(0, row.workload.find('/')));
    if (lacking.empty() || (metric == Metric::cycles && !were_named))
      continue;
    const std::string cause = std::format("{} cannot be measured here for {}; docs/bench.md says what it needs",
                                          info_of(metric).name, join(lacking, ", "));
    were_named ? void(report.not_run[std::string(info_of(metric).name)] = cause) : session.log(cause);
  }
}

void print_report(const BenchReport& report, const Options& options, std::size_t workloads, const fs::path& findings) {
  const Summary summary{.cases = workloads,
                        .checks = 2 * (report.measured.size() + report.findings.size()),
                        .not_run = report.not_run.size(),
                        .findings = report.findings};
  const auto count = [&](Change change) {
    return static_cast<std::uint64_t>(std::ranges::count(report.comparisons, change, &Comparison::change));
  };
  if (!options.json) {
    std::print("{}\n", report_table(report));
    for (const Finding& finding : report.findings)
      std::print("{}: {}\n  {}\n", verdict_name(finding.get_verdict()), finding.signature,
                 (findings / finding.id).string());
    for (const auto& [workload, cause] : report.not_run)
      std::print("not run: {}: {}\n", workload, cause);
    std::map<std::string_view, int> worse;
    for (const Comparison& row : report.comparisons)
      if (row.change == Change::worse)
        ++worse[info_of(row.metric).name];
    std::vector<std::string> parts;
    for (const auto& [metric, rows] : worse)
      parts.push_back(std::format("{} in {}", rows, metric));
    return std::print("{}{}, {} better, {} the same, {} inconclusive{}\n", counted(count(Change::worse), "regression"),
                      parts.empty() ? "" : std::format(" ({})", join(parts, ", ")), count(Change::better),
                      count(Change::same), count(Change::inconclusive),
                      count(Change::inconclusive) > 0 ? ", which more --time may decide" : "");
  }
  nlohmann::json object = summary_json(summary, findings);
  object.update(nlohmann::json::parse(report_to_json(report)));
  object["regressions"] = nlohmann::json::array();
  std::ranges::copy_if(object["comparisons"], std::back_inserter(object["regressions"]),
                       [](const nlohmann::json& row) { return row["verdict"] == "worse"; });
  for (const Metric metric : report.metrics()) {
    const Estimate mean = report.mean(metric);
    object["means"][std::string(info_of(metric).name)] = {
        {"ratio", mean.ratio}, {"low", mean.low}, {"high", mean.high}};
  }
  object["not_run_causes"] = report.not_run;
  print_json(object);
}

BenchReport compare_here(Session& session, const Options& options, const BenchSettings& settings,
                         std::optional<Store>& store, const fs::path& directory) {
  CompilerRegistry& registry = session.start(options.jobs);
  const std::vector<std::string> with_devices = session.use_devices(options.devices, options.device_tags),
                                 &targets = options.targets.empty() ? with_devices : options.targets;
  if (targets.size() > 1)
    throw Error("the devices are for several targets; choose one with --target");
  BenchReport report;
  session.with_threads([&] {
    const std::vector configs{build_matrix(registry, {{targets, {options.good}}})[0],
                              build_matrix(registry, {{targets, {options.bad}}})[0]};
    session.require_devices_used(configs);
    const std::vector<Workload> workloads = load_workloads(options.workloads, configs);
    store.emplace(directory, Store::Access::write);
    report = compare_configs(registry, configs[0], configs[1], workloads, settings);
  });
  return report;
}

BenchReport compare_on_farm(Session& session, const Options& options, const BenchSettings& settings,
                            std::optional<Store>& store, const fs::path& directory) {
  Settings campaign = settings_of(options);
  campaign.matrix[0].configs = {options.good, options.bad};
  const std::unique_ptr<RemoteExecutor> farm =
      join_farm(session.start(1).checker.process_runner(), campaign, {{session.get_logger()}, session.get_logger()});
  farm->take_over(store.emplace(directory, Store::Access::write));
  return farm->compare(options.workloads, settings);
}

} // namespace

int bench(Session& session, const Options& options) {
  const fs::path directory = options.out.empty() ? "shakedown-bench" : options.out;
  validate_bench_outputs(options);
  if (options.history)
    return show_history(options, directory);
  if (options.good.empty() || options.bad.empty())
    throw Error("name the two configs to compare, as in --base 'gcc-11 -O2' --new 'gcc-12 -O2'");
  if (options.hunt)
    return hunt(session, options, directory);
  const BenchSettings settings{
      thresholds_of(options), options.time.empty() ? BenchSettings{}.seconds : parse_duration(options.time),
      options.seed.value_or(std::random_device()()), [&](const std::string& line) { session.status(line); }};
  std::optional<Store> store;
  BenchReport report = options.farm.empty() ? compare_here(session, options, settings, store, directory)
                                            : compare_on_farm(session, options, settings, store, directory);
  const std::size_t count = report.measured.size() + report.not_run.size() + report.findings.size();
  session.log("");
  report.label = options.label.empty() ? report.label : options.label;
  name_gaps(session, report, settings, !options.metrics.empty());
  for (const Finding& finding : report.findings) {
    write_directory(store.value().get_repro_directory(finding), finding.files);
    store.value().attribute({}, finding.id, {}, &finding);
  }
  std::vector<BenchReport> reports = stored_reports(store.value());
  store.value().add_benchmark(report_to_json(report));
  reports.push_back(report);
  print_report(report, options, count, directory / "findings");
  write_files(options, reports);
  if (!report.not_run.empty())
    return could_not;
  return report.findings.empty() && std::ranges::count(report.comparisons, Change::worse, &Comparison::change) == 0
             ? nothing_wrong
             : found_faults;
}

int bisect(Session& session, const Options& options) {
  const std::vector<std::string>& compilers = options.configs;
  const Bisection found = bisect_compilers(session.start(1).checker.process_runner(), options.out, compilers,
                                           [&](const std::string& line) { session.log(line); });
  const auto name = [&](std::optional<std::size_t> at) {
    return at ? nlohmann::json(compilers[*at]) : nlohmann::json();
  };
  if (options.json)
    print_json(
        {{"last_good", name(found.last_good)}, {"first_bad", name(found.first_bad)}, {"untestable", found.untestable}});
  else if (!found.first_bad)
    std::print("{}\n", found.last_good ? "the fault does not show with " + compilers[*found.last_good]
                                       : "no compiler could be tested");
  else
    std::print("first bad: {}{}{}\n", compilers[*found.first_bad],
               found.untestable.empty()
                   ? ""
                   : std::format(", or {}, which could not be tested", join(found.untestable, " or ")),
               found.last_good ? "\nlast good: " + compilers[*found.last_good] : "\nno earlier one is good");
  return !found.untestable.empty() ? could_not : found.first_bad ? found_faults : nothing_wrong;
}

} // namespace shakedown
