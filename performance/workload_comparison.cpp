#include "performance/workload_comparison.hpp"

#include "performance/google_benchmark.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <sstream>

namespace shakedown {
namespace {

using Numbers = std::map<std::string, double>;

constexpr double burst_seconds = 2e-4, short_run = 0.03;

/// The driver's lines after its first.
Numbers driver_numbers(const std::string& output) {
  Numbers numbers;
  std::istringstream lines(output.substr(output.find('\n') + 1));
  for (std::string name; lines >> name;)
    lines >> numbers[name];
  return numbers;
}

} // namespace

bool WorkloadComparison::runs_for_real() const {
  const CompilerConfig& config = sides_[0].config();
  const bool on_board = config.target->devices && workload_.kind == Workload::Kind::driven;
  return config.target->has_libc && (on_board || (config.runner().empty() && !config.target->devices));
}

bool WorkloadComparison::accept(std::size_t side, const Outcome& outcome) {
  std::string cause;
  if (outcome.verdict != Verdict::pass)
    cause = outcome.summary() + (outcome.errors.empty() ? "" : "\n" + excerpt(outcome.errors));
  else if (workload_.kind == Workload::Kind::driven && !outcome.seen.output.starts_with("ok\n"))
    cause = "its checksum is wrong";
  else if (outcome.seen.exit_status != 0)
    cause = "it " + outcome.summary();
  else if (workload_.kind != Workload::Kind::driven && !workload_.is_google_benchmark &&
           outcome.seen != (output_ = output_.value_or(outcome.seen)))
    cause = std::format("it {}, but at first under {} it {}", outcome.summary(), sides_[0].config().label(),
                        Outcome{.seen = output_.value_or(Expected{})}.summary());
  if (!cause.empty() && is_sound())
    trouble_ = std::format("under {}: {}", sides_.at(side).config().label(), cause);
  return is_sound();
}

void WorkloadComparison::count(Metric metric, const std::string& method, CostPair costs,
                               const WorkloadComparison* idle) {
  if (!thresholds_.contains(metric) ||
      (idle != nullptr && (costs.base <= 0 || costs.fresh <= 0) && metric != Metric::stack))
    return;
  if (idle != nullptr && workload_.kind == Workload::Kind::driven &&
      (metric == Metric::instructions || metric == Metric::cycles))
    for (const Comparison& overhead : idle->counts_)
      if (overhead.metric == metric)
        costs = {std::max(costs.base - overhead.base, 1.0), std::max(costs.fresh - overhead.fresh, 1.0)};
  const double ratio = std::max(costs.fresh, 1.0) / std::max(costs.base, 1.0);
  const bool is_slight = metric == Metric::stack && std::abs(costs.fresh - costs.base) <= stack_slack;
  counts_.push_back({name(),
                     metric,
                     method,
                     costs.base,
                     costs.fresh,
                     {ratio, ratio, ratio},
                     is_slight ? Change::same : judge_change({ratio, ratio, ratio}, thresholds_.at(metric))});
}

void WorkloadComparison::count_instructions(const WorkloadComparison* idle) {
  std::array<double, 2> totals{};
  for (std::size_t side = 0; side < 2; ++side) {
    WorkloadBuild& workload_build = sides_.at(side);
    const Binary binary = workload_build.link(0, true);
    const Outcome outcome = workload_build.run(binary, {}, true);
    if (outcome.verdict != Verdict::pass)
      return; // Valgrind does not know every CPU's instructions
    totals.at(side) = total(read_costs(registry_.checker.process_runner(), *workload_build.config().target,
                                       binary.directory.path(), "instructions", {}));
  }
  count(Metric::instructions, sides_[0].config().target->is_host() ? "exact, by Valgrind" : "exact, by QEMU",
        {totals[0], totals[1]}, idle);
}

void WorkloadComparison::prepare(const WorkloadComparison* idle) {
  std::array<Numbers, 2> numbers;
  std::array<std::uint64_t, 2> hashes{};
  const bool in_objects = std::ranges::all_of(sides_, &WorkloadBuild::has_code_in_objects);
  for (std::size_t side = 0; side < 2; ++side) {
    WorkloadBuild& workload_build = sides_.at(side);
    const WorkloadBuild::Compilation compilation = workload_build.compile();
    if (compilation.outcome.verdict != Verdict::pass && !accept(side, compilation.outcome))
      return;
    const Binary binary = workload_build.link(0);
    const Outcome outcome = workload_build.run(binary);
    if (!accept(side, outcome))
      return;
    numbers.at(side) = workload_.kind == Workload::Kind::driven ? driver_numbers(outcome.seen.output) : Numbers();
    numbers.at(side).insert(
        {{"memory", compilation.peak_bytes}, {"size", workload_build.code_bytes(binary, in_objects)}});
    hashes.at(side) = workload_build.hash(binary);
    seconds_ = outcome.run_seconds;
    if (side == 0 && runs_for_real() && workload_.kind == Workload::Kind::driven && idle != nullptr)
      calls_ =
          static_cast<std::uint64_t>(std::clamp(burst_seconds / std::max(times(0, binary)[name()], 1e-9), 1.0, 1e6));
  }
  const auto both = [&](const char* key) { return CostPair{numbers[0][key], numbers[1][key]}; };
  const CompilerConfig& config = sides_[0].config();
  is_identical_ = hashes[0] == hashes[1];
  if (is_identical_ && runs_for_real() && idle != nullptr && thresholds_.contains(Metric::time))
    counts_.push_back({name(), Metric::time, "identical binaries, not timed"});
  // QEMU does not count cycles.
  if (config.target->devices || !sides_[0].can_count())
    count(Metric::cycles, "the target's counter", both("cycles"), idle);
  if (both("instructions").base > 0 && both("instructions").fresh > 0 && runs_for_real())
    count(Metric::instructions, "hardware counter", both("instructions"), idle);
  else if (thresholds_.contains(Metric::instructions) && sides_[0].can_count())
    count_instructions(idle);
  count(Metric::size, in_objects ? "bytes of functions" : "bytes of functions, in the whole binary", both("size"),
        idle);
  if (workload_.kind == Workload::Kind::driven)
    count(Metric::stack, "high-water mark", both("stack"), idle);
  count(Metric::compile_memory, "peak resident size", both("memory"), idle);
}

std::string WorkloadComparison::method(Metric metric, const std::string& row_name) const {
  if (metric != Metric::time)
    return "CPU time";
  const BenchmarkClock clock = get_benchmark_clock(row_name.substr(name().size()));
  return std::format("{} time, {}",
                     clock == BenchmarkClock::manual ? "manual"
                     : clock == BenchmarkClock::real ? "real"
                                                     : "CPU",
                     sides_[0].varies_layout() ? "over many layouts" : "in one layout only");
}

Numbers WorkloadComparison::times(std::size_t side, const Binary& binary) {
  const bool is_driven = workload_.kind == Workload::Kind::driven;
  const Outcome outcome =
      sides_.at(side).run(binary, std::vector<std::string>(is_driven ? 1 : 0, std::to_string(calls_)));
  if (!accept(side, outcome))
    return {};
  if (!workload_.is_google_benchmark)
    return {{name(), is_driven ? driver_numbers(outcome.seen.output)["nanoseconds"] * 1e-9 / static_cast<double>(calls_)
                               : outcome.run_seconds}};
  try {
    Numbers seconds_by_row;
    for (const auto& [benchmark, seconds] : parse_google_benchmark_times(outcome.seen.output))
      seconds_by_row[name() + "/" + benchmark] = seconds;
    return seconds_by_row;
  } catch (const std::exception& error) {
    trouble_ = std::format("its output is not Google Benchmark's results: {}", error.what());
    return {};
  }
}

std::map<std::string, CostPair> WorkloadComparison::sample(Metric metric, std::uint64_t number) {
  const std::size_t first = number % 2;
  if (metric == Metric::compile_time) {
    std::array<double, 2> seconds{};
    for (const std::size_t side : {first, 1 - first})
      seconds.at(side) = std::max(sides_.at(side).compile().outcome.compile_seconds, 1e-6);
    return {{name(), {seconds[0], seconds[1]}}};
  }
  // A sample is the mean over a full set of alignments, each the median of some pairs of runs.
  const bool is_short = seconds_ < short_run;
  const std::uint64_t layouts = is_short ? 4 : 1, pairs = !is_short                                  ? 1
                                                          : workload_.kind == Workload::Kind::driven ? 5
                                                                                                     : 3;
  std::map<std::string, CostPair> logs;
  for (std::uint64_t layout = number * layouts; layout < (number + 1) * layouts; ++layout) {
    const std::array binaries{sides_[0].link(layout), sides_[1].link(layout)};
    std::map<std::string, std::array<std::vector<double>, 2>> taken; // the base's times, and the ratios
    for (std::uint64_t pair = 0; pair < pairs; ++pair) {
      std::array<Numbers, 2> seconds;
      const std::size_t leader = (layout + layout / 4 + pair) % 2;
      for (const std::size_t side : {leader, 1 - leader})
        seconds.at(side) = times(side, binaries.at(side));
      for (const auto& [benchmark, base] : seconds[0])
        if (const double fresh = seconds[1][benchmark]; base > 0 && fresh > 0) {
          taken[benchmark][0].push_back(base);
          taken[benchmark][1].push_back(fresh / base);
        }
    }
    for (const auto& [benchmark, values] : taken) {
      logs[benchmark].base += std::log(median(values[0])) / static_cast<double>(layouts);
      logs[benchmark].fresh += std::log(median(values[0]) * median(values[1])) / static_cast<double>(layouts);
    }
  }
  for (auto& [benchmark, pair] : logs)
    pair = {std::exp(pair.base), std::exp(pair.fresh)};
  return logs;
}

std::optional<Finding> WorkloadComparison::diagnose_failure() {
  Subject subject{workload_.files};
  if (workload_.kind == Workload::Kind::driven)
    subject.files[0].text += "int main(void) { __builtin_printf(\"%lx\\n\", (unsigned long)work(1)); }\n";
  for (std::size_t side = 0; side < 2 && workload_.kind != Workload::Kind::commands; ++side) {
    const CompilerConfig& config = sides_.at(side).config();
    const OracleResult oracle_result = ProgramOracle(registry_, subject)(config);
    // With fast maths, nothing says what is right.
    if (!is_failure(oracle_result.outcome.verdict) ||
        (config.model.fast_math && is_miscompile(oracle_result.outcome.verdict) &&
         !oracle_result.interpretation.execution))
      continue;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    Diagnosis diagnosis =
        diagnose(registry_,
                 reduce(registry_, config, subject, oracle_result,
                        {{.out_of_time = [&] { return std::chrono::steady_clock::now() > deadline; }}}),
                 config);
    diagnosis.origin = std::format("Found in the workload `{}`.", name());
    Finding finding = make_finding(diagnosis);
    finding.hits = 1;
    return finding;
  }
  return std::nullopt;
}

} // namespace shakedown
