#include "oracles/cost.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace shakedown {
namespace {

constexpr auto table = std::to_array<MetricInfo>({
    {Metric::time, "time", "s", 0.015},
    {Metric::cycles, "cycles", "cycles", 0.015},
    {Metric::instructions, "instructions", "instructions", 0.05, 1.5, 100},
    {Metric::size, "size", "bytes", 0.05, 1.5, 32},
    {Metric::stack, "stack", "bytes", 0.25},
    {Metric::compile_time, "compile-time", "s", 0.25, 3, 0.25},
    {Metric::compile_memory, "compile-memory", "bytes", 0.25},
    {Metric::dead_code, "dead-code", "calls", 0, 1, 1},
});

} // namespace

std::span<const MetricInfo> metrics() { return table; }
const MetricInfo& info_of(Metric metric) { return table.at(static_cast<std::size_t>(metric)); }

Metric parse_metric(const std::string& typed) {
  std::vector<std::string> names;
  for (const MetricInfo& info : table)
    names.emplace_back(info.name);
  return std::ranges::find(table, one_of("metric", typed, names), &MetricInfo::name)->metric;
}

double total(const Costs& costs, std::string_view prefix) {
  double sum = 0;
  for (auto entry = costs.lower_bound(std::string(prefix)); entry != costs.end() && entry->first.starts_with(prefix);
       ++entry)
    sum += entry->second;
  return sum;
}

std::vector<std::string> objects_of(const Binary& built) {
  Arguments objects;
  for (const fs::directory_entry& entry : fs::directory_iterator(built.directory.path()))
    if (entry.path().extension() == ".o")
      objects.push_back(entry.path());
  std::ranges::sort(objects);
  return objects;
}

Costs read_costs(ProcessRunner& process_runner, const Target& target, const fs::path& directory,
                 const std::string& what, const Arguments& objects) {
  const ProcessResult finished = process_runner.run({.words = Arguments{"sh", "-s", what, target.tool("nm")} + objects,
                                                     .directory = directory,
                                                     .input = runtime_files().at(cost_script),
                                                     .seconds = 600});
  if (!finished.succeeded())
    throw Error("cannot measure a program's " + what + ": " + excerpt(finished.err, 2));
  Costs costs;
  std::istringstream lines(finished.out);
  double cost = 0;
  for (std::string name; lines >> name >> cost;)
    costs[name] += cost;
  return costs;
}

std::optional<CompilerConfig> counting(const CompilerConfig& config) {
  Arguments runner = config.runner();
  if (config.target->is_host())
    runner = {"valgrind", "-q", "--tool=cachegrind", "--cache-sim=no", "--demangle=no", "--cachegrind-out-file=trace"};
  else if (!runner.empty() && fs::path(runner[0]).filename().string().starts_with("qemu-"))
    runner.insert(runner.begin() + 1, {"-d", "in_asm,exec,nochain", "-D", "trace"});
  else
    return std::nullopt;
  if (!find_program(runner[0]))
    return std::nullopt;
  Target target = *config.target;
  target.runner = target.any_cpu_runner = runner;
  target.devices.reset();
  CompilerConfig counted = config;
  counted.target = std::make_shared<const Target>(std::move(target));
  return counted;
}

void require_counting(const CompilerConfig& config) {
  if (!counting(config))
    throw Error(config.target->is_host()
                    ? "counting instructions needs Valgrind. Run: apt-get install valgrind"
                    : "counting instructions needs a target that runs under QEMU; choose other metrics with --metric");
}

std::optional<Costing> cost_of(Checker& checker, const CompilerConfig& config, const Subject& subject, Metric metric) {
  if (metric != Metric::compile_time && config.uses_lto())
    throw Error("'" + config.label() +
                "' cannot be hunted or reduced for this metric, since its object files hold no code. Leave out -flto; "
                "bench without --hunt takes it");
  const Binary built = checker.build(config, {.files = subject.files, .linkage = Linkage::none});
  if (metric == Metric::compile_time &&
      (built.outcome.verdict == Verdict::pass || built.outcome.verdict == Verdict::compiler_hang))
    return Costing{{{"", built.outcome.compile_seconds}}, {}};
  if (built.outcome.verdict != Verdict::pass)
    return std::nullopt;
  const Arguments objects = objects_of(built);
  const auto read = [&](const char* what, const Binary& where) {
    return read_costs(checker.process_runner(), *config.target, where.directory.path(), what, objects);
  };
  if (metric != Metric::instructions)
    return metric == Metric::size ? Costing{read("size", built), {}} : Costing{{}, read("calls", built)};

  const CompilerConfig counted = counting(config).value();
  Subject linked = subject;
  linked.files.assign(config.target->memory ? 1 : 0, {"input.c", ""});
  linked.objects = objects;
  linked.run_seconds = 10 * subject.run_seconds;
  const Binary binary = checker.build(counted, linked);
  if (binary.outcome.verdict == Verdict::pass && binary.is_stripped())
    throw Error("the instructions of '" + config.label() + "' cannot be counted without symbols; leave out -s");
  const Outcome outcome =
      binary.outcome.verdict == Verdict::pass ? checker.run(counted, binary, linked) : binary.outcome;
  if (outcome.verdict != Verdict::pass)
    return std::nullopt;
  return Costing{read("instructions", binary), read("calls", built), outcome.seen, outcome.run_seconds};
}

CostPair compare_costs(const Costing& base, const Costing& fresh, Metric metric, std::string_view prefix) {
  if (metric != Metric::dead_code)
    return {total(base.costs, prefix), total(fresh.costs, prefix)};
  return {0, static_cast<double>(std::ranges::count_if(fresh.calls, [&](const auto& call) {
            return call.first.starts_with(prefix) && call.first.find(dead_mark) != std::string::npos &&
                   !base.calls.contains(call.first);
          }))};
}

} // namespace shakedown
