#include "cli/open_campaign.hpp"
#include "cli/output.hpp"
#include "cli/results_output.hpp"
#include "engine/suite/run.hpp"
#include "findings/json_forms.hpp"
#include "oracles/coverage.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"
#include "support/strings.hpp"

#include <format>
#include <fstream>
#include <print>
#include <random>
#include <sys/resource.h>

namespace shakedown {
namespace {

using Selected = std::map<std::string, std::vector<const Test*>>;

/// A new run, or the stored one to go on with.
Run run_of(const Options& options, const Settings& settings) {
  if (options.run.empty() && !options.failed) {
    if (options.files.empty())
      throw Error("name a suite: a folder of C or C++ files");
    return {.seed = options.seed.value_or(std::random_device()()),
            .matrix = settings.matrix,
            .folder = fs::current_path(),
            .devices = settings.devices,
            .device_tags = settings.device_tags,
            .input = options.inputs,
            .is_on_farm = !settings.farm.url.empty(),
            .reduce = settings.suites.reduce,
            .compile_timeout = settings.compile_timeout};
  }
  Store store(settings.out, Store::Access::read);
  return run_named(store, options.run);
}

/// Its configs may have relative paths, so this process goes to its working directory.
void resume(const Run& run, Settings& settings) {
  settings.matrix = run.matrix;
  settings.suites.reduce &= run.reduce;
  settings.compile_timeout = settings.compile_timeout > 0 ? settings.compile_timeout : run.compile_timeout;
  settings.devices = settings.devices.empty() ? run.devices : fs::absolute(settings.devices).string();
  settings.device_tags = settings.device_tags.empty() ? run.device_tags : settings.device_tags;
  settings.suites.input = settings.suites.input.empty() ? run.input : settings.suites.input;
  if (std::error_code gone; !fs::equivalent(run.folder, fs::current_path(), gone)) {
    settings.out = fs::absolute(settings.out);
    fs::current_path(run.folder, gone);
  }
}

template <class Visit>
void for_each_in_order(const Settings& settings, const Selected& selected, const Visit& visit) {
  for (const auto& [name, tests] : selected)
    for (const std::vector<const Test*>& wave : order_tests(*settings.suites.suites.at(name), tests))
      for (const Test* test : wave)
        visit(name, *test);
}

int list_tests(const Options& options, const Settings& settings, const Selected& selected) {
  nlohmann::json tests = nlohmann::json::array();
  for_each_in_order(settings, selected, [&](const std::string& suite, const Test& test) {
    options.json ? tests.push_back({{"suite", suite}, {"test", test.id}, {"sources", test.sources}})
                 : std::print("{}{}\n", settings.suites.suites.size() > 1 ? suite + ": " : "", test.id);
  });
  if (options.json)
    print_json({{"tests", tests}});
  return nothing_wrong;
}

/// A bracket argument of CMake's, which no text within can end.
std::string bracketed(const std::string& text) {
  std::string marks;
  while ((text + "]").find("]" + marks + "]") != std::string::npos)
    marks += '=';
  return std::format("[{0}[{1}]{0}]", marks, text);
}

int write_ctest_file(const Options& options, const Settings& settings, const Selected& selected) {
  std::vector<std::string> common{"--jobs", "1"};
  for (const auto& [option, values] : {std::pair("--config", options.configs),
                                       {"--target", options.targets},
                                       {"--device-tag", options.device_tags},
                                       {"--devices", {options.devices}},
                                       {"--cache", {settings.suites.cache}},
                                       {"--farm", {options.farm}},
                                       {"--compile-timeout", {options.compile_timeout}}})
    for (const std::string& value : values)
      common = value.empty() ? common : common + Arguments{option, value};
  common = options.no_reduce ? common + Arguments{"--no-reduce"} : common;
  std::string text = "# Written by 'shakedown run --ctest'. Include it after enable_testing().\n";
  for_each_in_order(settings, selected, [&](const std::string& suite, const Test& test) {
    const std::string name = suite + "/" + test.id;
    Arguments words = std::vector<std::string>{fs::read_symlink("/proc/self/exe"),
                                               "run",
                                               settings.suites.suites.at(suite)->path,
                                               "--test",
                                               test.id,
                                               "--out",
                                               fs::absolute(settings.out) / std::format("{:016x}", hash_bytes(name))} +
                      common;
    std::ranges::transform(words, words.begin(), bracketed);
    text += std::format(
        "add_test(NAME {0} COMMAND {1} WORKING_DIRECTORY {2})\n"
        "set_tests_properties({0} PROPERTIES LABELS {3} SKIP_REGULAR_EXPRESSION [[: 0 passed, [0-9]+ skipped\n]])\n",
        bracketed(name), join(words, " "), bracketed(fs::current_path()), bracketed(suite));
  });
  write_output_file(options.ctest, OutputFormat::ctest_script, text);
  return nothing_wrong;
}

void validate_run_outputs(const Options& options, const SuiteSettings& settings) {
  std::vector<std::string> input_paths{options.devices};
  if (fs::exists(options.junit) || fs::exists(options.ctest))
    for (const auto& [name, suite] : settings.suites)
      input_paths.append_range(list_test_files(*suite));
  validate_output_path(options.junit, OutputFormat::junit_xml, input_paths);
  validate_output_path(options.ctest, OutputFormat::ctest_script, input_paths);
}

/// One line of JSON for each run that has an input, on disk before that run starts.
class InputTrace {
public:
  void open(fs::path path) { path_ = std::move(path); }
  void add(const Assignment& assignment, const std::vector<std::string>& input) {
    const std::scoped_lock lock(mutex_);
    if (!file_.is_open())
      file_.open(path_, std::ios::app);
    file_ << json_text({{"suite", assignment.suite},
                        {"test", assignment.test},
                        {"config", assignment.config},
                        {"input", input}})
          << '\n'
          << std::flush;
    if (!file_)
      throw Error("cannot write " + path_.string());
  }

private:
  fs::path path_;
  std::mutex mutex_;
  std::ofstream file_;
};

/// Writes the counts of each file, and returns their sums.
nlohmann::json report_coverage(Session& session, OpenCampaign& campaign, const fs::path& counts, const Run& run) {
  FileCoverage sum;
  nlohmann::json files = nlohmann::json::array();
  const auto json_of = [](const FileCoverage& one) -> nlohmann::json {
    return {{"file", one.file},
            {"lines", one.lines},
            {"covered_lines", one.covered_lines},
            {"functions", one.functions},
            {"covered_functions", one.covered_functions}};
  };
  for (const FileCoverage& one :
       read_coverage(campaign.registry().checker.process_runner(), counts, campaign.executor().configs())) {
    files.push_back(json_of(one));
    sum = {"", sum.lines + one.lines, sum.covered_lines + one.covered_lines, sum.functions + one.functions,
           sum.covered_functions + one.covered_functions};
  }
  sum.file = campaign.store().directory() / std::format("coverage-{}.json", run.id);
  replace_file(sum.file, json_text(files, 2) + "\n");
  session.log(std::format("the run covered {} of {} ({:.1f}%) and {} of {}; {} has each file",
                          group_digits(sum.covered_lines), counted(sum.lines, "line"),
                          100 * ratio(static_cast<double>(sum.covered_lines), static_cast<double>(sum.lines)),
                          group_digits(sum.covered_functions), counted(sum.functions, "function"), sum.file));
  return json_of(sum);
}

double own_cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return cpu_seconds(usage);
}

} // namespace

int run_suite(Session& session, const Options& options) {
  Settings settings = settings_of(options, false);
  settings.suites = {{}, options.inputs, options.cache.empty() ? "" : fs::absolute(options.cache), !options.no_reduce};
  const fs::path junit = options.junit.empty() ? "" : fs::absolute(options.junit),
                 counts = fs::absolute(settings.out) / "coverage";
  for (const std::string& setting : options.coverage ? coverage_environment(counts) : std::vector<std::string>{})
    setenv(setting.substr(0, setting.find('=')).c_str(), setting.substr(setting.find('=') + 1).c_str(),
           1); // NOLINT(concurrency-mt-unsafe): no thread runs yet
  Run run = run_of(options, settings);
  std::vector<std::string> paths = options.files;
  for (const auto& [name, path] : options.files.empty() ? run.suites : decltype(run.suites)())
    paths.push_back(name);
  OpenCampaign::start(session, settings);
  session.with_threads([&] { settings.suites.suites = load_suites(paths, run.suites); });
  validate_run_outputs(options, settings.suites);
  SuiteRequest request{select_tests(settings.suites, {options.tests, options.concepts, options.view}), options.failed};
  if (options.list)
    return list_tests(options, settings, request.selected);
  if (!options.ctest.empty())
    return write_ctest_file(options, settings, request.selected);
  if (run.id != 0)
    resume(run, settings);
  // One input says nothing of the others, so its result must not replace theirs.
  if (!options.inputs.empty()) {
    run.id = 0;
    run.planned = 0;
    run.input = options.inputs;
  }

  InputTrace trace;
  OpenCampaign campaign(session, settings, {},
                        [&](const Assignment& one, const std::vector<std::string>& input) { trace.add(one, input); });
  Store& store = campaign.store();
  trace.open(store.directory() /
             std::format("trace-{}.jsonl", run.id != 0 ? run.id : std::ssize(stored_runs(store)) + 1));
  nlohmann::json extra = nlohmann::json::object();
  std::string coverage_error;
  request.report = [&](const SuiteResult& result) {
    if (is_bad(result.status))
      session.log(result_line(result));
  };
  if (options.coverage) {
    fs::remove_all(counts); // the probes' own
    request.before_reducing = [&] {
      try {
        extra["coverage"] = report_coverage(session, campaign, counts, run);
      } catch (const Error& error) {
        session.log("shakedown: " + (coverage_error = error.what()));
      }
    };
  }
  const RunStatus status = campaign.run([&](const CampaignHooks& hooks) -> RunStatus {
    const SuiteStatus own = run_suites(campaign.executor(), store, settings, run, request, hooks);
    if (extra["cached"] = own.cached; own.cached > 0)
      session.log(counted(own.cached, "result") + " came from the cache");
    return static_cast<const RunStatus&>(own);
  });
  extra.update(
      {{"seconds", status.seconds}, {"cpu_seconds", status.cpu_seconds}, {"own_cpu_seconds", own_cpu_seconds()}});
  if (!junit.empty())
    write_output_file(junit, OutputFormat::junit_xml, junit_xml(store, run.id));
  const int outcome = print_run(store, run, options.json ? &extra : nullptr);
  return status.interrupted || !coverage_error.empty() ? could_not : outcome;
}

} // namespace shakedown
