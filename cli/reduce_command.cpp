#include "cli/output.hpp"
#include "cli/session.hpp"
#include "cli/user_program.hpp"
#include "findings/repro.hpp"
#include "performance/report.hpp"
#include "support/strings.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <print>
#include <utility>

namespace shakedown {
namespace {

/// Shows the reducer's progress, and hands each improvement to `save`.
SearchOptions watched_search(Session& session, std::function<void(const Candidate&)> save) {
  const auto start = std::chrono::steady_clock::now();
  return {session.jobs(),
          [&session, start, save = std::move(save), size = std::string()](const Progress& progress) mutable {
            if (progress.improved)
              save(progress.best);
            if (progress.improved || size.empty())
              size = counted(progress.best.bytes(), "byte") + ", " + counted(progress.best.tokens(), "token");
            const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
            session.status(std::format("{}, {}, {}: {}", size, counted(progress.calls, "call"),
                                       format_duration(elapsed.count()), progress.pass));
          }};
}

/// The reduced files: the first at the path that the user chose, any others beside it.
class Result {
public:
  Result(fs::path first, const std::vector<std::string>& inputs) : first_(std::move(first)), inputs_(inputs) {
    require_not_input(first_);
  }

  void save(const std::vector<SourceFile>& files) {
    std::vector<fs::path> paths;
    for (const SourceFile& file : files) {
      paths.push_back(paths.empty() ? first_ : first_.parent_path() / (first_.stem().string() + "-" + file.name));
      require_not_input(paths.back());
      replace_file(paths.back(), file.text);
    }
    for (const fs::path& old : std::exchange(written_, paths))
      if (std::ranges::count(paths, old) == 0)
        fs::remove(old);
  }
  const std::vector<fs::path>& paths() const { return written_; }

private:
  void require_not_input(const fs::path& path) const {
    std::error_code missing;
    for (const std::string& input : inputs_)
      if (fs::equivalent(path, input, missing))
        throw Error(std::format("{} is the input itself; choose another file with -o", path.string()));
  }

  fs::path first_;
  const std::vector<std::string>& inputs_;
  std::vector<fs::path> written_;
};

[[noreturn]] void explain_no_fault(CompilerRegistry& registry, const CompilerConfig& bad, const Subject& subject,
                                   const std::optional<CompilerConfig>& good, const OracleResult& oracle_result) {
  if (oracle_result.outcome.verdict == Verdict::not_run)
    throw Error((oracle_result.interpretation.has_undefined_behaviour ? "this is no miscompile: "
                                                                      : "cannot reduce this program: ") +
                oracle_result.outcome.detail);
  std::string message =
      std::format("the program does not fail.\n  {}: {}\n", bad.label(), oracle_result.outcome.summary());
  for (const CompilerConfig& other :
       good ? std::vector{*good} : registry.reference_compilers(bad, is_cpp(bad, subject.files)))
    message += std::format("  {}: {}\n", other.label(), registry.checker.check(other, subject).summary());
  throw Error(message + expectation(oracle_result) + " If the fault shows only now and then, add --retries.");
}

fs::path result_path(const UserFiles& user, const Options& options) {
  return options.out.empty()
             ? fs::path(options.files[0]).stem().string() + (is_cpp(user.files) ? "-reduced.cpp" : "-reduced.c")
             : options.out;
}

/// Writes the repro folder beside the result, and says what came of the reduction.
void announce(Finding finding, const Result& result, const Options& options, nlohmann::json reduction) {
  const fs::path& out = result.paths().at(0);
  const fs::path directory = out.parent_path() / (out.stem().string() + "-repro");
  finding.hits = 1;
  write_directory(directory, finding.files);
  if (!options.json)
    return std::print(
        "{} under {}\n  {}\n  {}\n  {}\n", verdict_name(finding.get_verdict()),
        join_words(finding.compiler + finding.flags) + (finding.target == "host" ? "" : " [" + finding.target + "]"),
        finding.signature, join(std::vector<std::string>(result.paths().begin(), result.paths().end()), " "),
        (directory / "report.md").string());
  nlohmann::json object = summary_json({.cases = 1, .checks = reduction.value("calls", 1U), .findings = {finding}}, "");
  object["findings"][0]["repro"] = fs::absolute(directory).string();
  reduction["cpu_seconds"] = ProcessRunner::total_cpu_seconds();
  object["reduction"] = std::move(reduction);
  print_json(object);
}

void reduce_by_cost(Session& session, CompilerRegistry& registry, const Options& options) {
  const MetricInfo& info = info_of(parse_metric(options.metrics[0]));
  if (options.bad.empty() || options.good.empty() || info.gap == 0)
    throw Error("--metric takes size, instructions, dead-code or compile-time, and needs both --bad and --good");
  const UserFiles user = load_user_files(options.files, true);
  Result result(result_path(user, options), options.files);
  Regression regression{good_config(registry, user, options).value(),
                        configs_for(registry, user, options.targets, {options.bad})[0],
                        info.metric,
                        subject_of(user, options),
                        1,
                        0};
  if (info.metric == Metric::instructions) {
    require_counting(regression.fresh);
    registry.runtimes.attach(regression.base);
    registry.runtimes.attach(regression.fresh);
  }
  const std::optional<CostPair> costs = regression.measure(registry.checker, regression.subject);
  if (!costs)
    throw Error("the two builds cannot be compared: one fails, they print different things, or the good one leaves "
                "work to the C library; 'shakedown check' may say more");
  const std::string both =
      std::format("{}: {} under {}, and {} under {}", info.name, format_cost(costs->fresh, info.metric),
                  regression.fresh.label(), format_cost(costs->base, info.metric), regression.base.label());
  // Unless the user says otherwise, it must stay nearly as much worse as it is.
  regression.ratio = !options.thresholds.empty()
                         ? 1 + parse_percentage(options.thresholds[0])
                         : std::min(info.ratio, 1 + 0.8 * (costs->fresh / std::max(costs->base, 1e-9) - 1));
  regression.gap = std::min(info.gap, (costs->fresh - costs->base) * (info.metric == Metric::compile_time ? 0.5 : 1));
  if (regression.gap <= 0 || !regression.shows(registry.checker))
    throw Error("the bad config is not that much worse; " + both);
  session.log(both);
  result.save(regression.subject.files);
  regression = reduce_regression(registry, regression,
                                 watched_search(session, [&](const Candidate& best) { result.save(best.files); }));
  result.save(regression.subject.files);
  session.log(std::format("now {} against {}", format_cost(regression.costs.fresh, info.metric),
                          format_cost(regression.costs.base, info.metric)));
  announce(make_finding(regression, std::format("Reduced from `{}`.", user.files[0].name)), result, options,
           {{"tokens", Candidate{regression.subject.files}.tokens()},
            {"original_tokens", Candidate{user.files}.tokens()},
            {"base", regression.costs.base},
            {"new", regression.costs.fresh}});
}

void reduce_by_config(Session& session, CompilerRegistry& registry, const Options& options) {
  const UserFiles user = load_user_files(options.files, true);
  const fs::path out = result_path(user, options);
  Result result(out, options.files);
  const Subject subject = subject_of(user, options);
  const CompilerConfig bad = configs_for(registry, user, options.targets, {options.bad})[0];
  session.require_devices_used({bad});
  const std::optional<CompilerConfig> good = good_config(registry, user, options);
  ProgramOracle judge(registry, subject, good, options.retries);
  judge.log = session.get_logger();
  const OracleResult oracle_result = judge(bad, true);
  if (!is_failure(oracle_result.outcome.verdict))
    explain_no_fault(registry, bad, subject, good, oracle_result);
  const Outcome& outcome = oracle_result.outcome;
  session.log(std::format("{}: {}: {}", oracle_result.failing_reference.value_or(bad).label(),
                          verdict_name(oracle_result.get_verdict()),
                          oracle_result.mismatch || outcome.detail.empty() ? outcome.describe() : outcome.detail));
  session.log(expectation(oracle_result));

  result.save(subject.files);
  session.log("the best result so far is always in " + out.string());
  const SearchOptions search = watched_search(session, [&](const Candidate& best) { result.save(best.files); });
  Diagnosis diagnosis =
      diagnose(registry, reduce(registry, bad, subject, oracle_result, {search, good, options.retries}), bad);
  const Reduction& reduction = diagnosis.reduction;
  result.save(reduction.fault.subject.files);
  diagnosis.origin = std::format("Reduced from `{}`.", user.files[0].name);
  session.log(std::format("reduced {} to {} in {} and {} of CPU, {}", counted(reduction.original_tokens, "token"),
                          reduction.tokens, counted(reduction.calls, "call"),
                          format_duration(ProcessRunner::total_cpu_seconds()), reduction.route));
  announce(make_finding(diagnosis), result, options,
           {{"tokens", reduction.tokens},
            {"original_tokens", reduction.original_tokens},
            {"calls", reduction.calls},
            {"route", reduction.route},
            {"pass", diagnosis.pass.name}});
}

/// FILE.orig, unless that holds something else already; then FILE.orig.1 and so on.
void back_up(const std::string& path, const std::string& text) {
  fs::path backup = path + ".orig";
  for (int number = 1; fs::exists(backup) && read_file(backup) != text; ++number)
    backup = std::format("{}.orig.{}", path, number);
  replace_file(backup, text);
}

void reduce_by_script(Session& session, CompilerRegistry& registry, const Options& options) {
  const bool has_script = options.commands.empty();
  const std::vector<std::string> paths(options.files.begin() + (has_script ? 1 : 0), options.files.end());
  const fs::path test = options.files[0];
  if (paths.empty() || !options.out.empty() || !options.good.empty() || (has_script && is_source_name(test)))
    throw Error("say how the program fails: give --bad 'gcc-12 -O3', or put a test script before the files");
  if (has_script && !find_program(fs::absolute(test)))
    throw Error(std::format("the test {} {}", test.string(),
                            fs::exists(test) ? "is not executable; run chmod +x on it" : "does not exist"));
  if (const std::string text = has_script ? read_file(test) : "";
      text.find('\0') == std::string::npos && text.substr(0, text.find('\n')).ends_with('\r'))
    throw Error(
        std::format("the test {} has CRLF line endings, which a shell cannot run; save it with LF", test.string()));
  const UserFiles user = load_user_files(paths, false);
  // Through a shell, as C-Vise runs it, so that a script needs no #! line.
  ScriptReduction script{has_script
                             ? std::vector<std::string>{"/bin/sh", "-c", shell_quote(fs::absolute(options.files[0]))}
                             : std::vector<std::string>{"bash", "-c", options.commands},
                         options.timeout, !options.not_c};
  const auto host = std::make_shared<const Target>(load_target("host"));
  if (const auto reader = try_config(registry.checker.process_runner(), host, {host->compiler}))
    script.reader = with_headers_for(*reader, user.files, user.directories);
  std::atomic<int> extras{0};
  script.on_exit = [&](int status, const std::vector<SourceFile>& files) {
    if (status != options.also_interesting)
      return;
    fs::path directory;
    while (!fs::create_directory(directory = std::format("cvise_extra_{:05}", extras++))) {
    }
    for (const SourceFile& file : files)
      write_file(directory / file.name, file.text);
  };

  std::size_t tokens = Candidate{user.files}.tokens();
  const std::size_t original_tokens = tokens;
  const SearchOptions search = watched_search(session, [&](const Candidate& best) {
    for (std::size_t at = 0; at < paths.size(); ++at)
      replace_file(paths[at], best.files[at].text);
    tokens = best.tokens();
  });
  for (std::size_t at = 0; at < paths.size() && !options.tidy; ++at)
    back_up(paths[at], user.files[at].text);
  const std::uint64_t calls = reduce_with_script(registry, user.files, script, search);
  session.log(std::format("reduced {} in place: {} to {} in {} and {} of CPU", join(paths, ", "),
                          counted(original_tokens, "token"), tokens, counted(calls, "call"),
                          format_duration(ProcessRunner::total_cpu_seconds())));
  if (options.json)
    print_json({{"cases", 1},
                {"checks", calls},
                {"findings", nlohmann::json::array()},
                {"reduction",
                 {{"tokens", tokens},
                  {"original_tokens", original_tokens},
                  {"calls", calls},
                  {"cpu_seconds", ProcessRunner::total_cpu_seconds()}}}});
}

} // namespace

int reduce(Session& session, const Options& typed) {
  Options options = typed;
  if (!options.log_file.empty())
    session.log_to(options.log_file);
  CompilerRegistry& registry = start(session, options);
  session.with_threads([&] {
    (!options.metrics.empty() ? reduce_by_cost
     : options.bad.empty()    ? reduce_by_script
                              : reduce_by_config)(session, registry, options);
  });
  return nothing_wrong;
}

} // namespace shakedown
