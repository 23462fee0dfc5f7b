#pragma once

#include "oracles/check.hpp"

#include <map>
#include <span>

namespace shakedown {

enum class Metric : std::uint8_t { time, cycles, instructions, size, stack, compile_time, compile_memory, dead_code };

struct MetricInfo {
  Metric metric;
  std::string_view name, unit;
  double threshold; ///< the share by which a workload may differ and still be the same
  /// How much worse one small program must be, in ratio and in `unit`, to be worth a report. 0 if it cannot be hunted.
  double ratio = 0, gap = 0;
};
std::span<const MetricInfo> metrics();
const MetricInfo& info_of(Metric metric);
/// Throws `Error`.
Metric parse_metric(const std::string& typed);

using Costs = std::map<std::string, double>; ///< by function
double total(const Costs& costs, std::string_view prefix = "");

/// The object files that a build with `Linkage::none` has left.
std::vector<std::string> objects_of(const Binary& built);
/// Runs targets/runtime/cost.sh in `directory`. Throws `Error`.
Costs read_costs(ProcessRunner& process_runner, const Target& target, const fs::path& directory,
                 const std::string& what, const Arguments& objects);
constexpr const char* cost_script = "cost.sh";

/// `config`, with a runner that leaves an exact count of instructions in the file `trace`: Valgrind on the host, else
/// the target's QEMU. Empty if there is none.
std::optional<CompilerConfig> counting(const CompilerConfig& config);
/// Throws `Error` if there is none.
void require_counting(const CompilerConfig& config);

/// A call to a function with this in its name stands in code that never runs.
constexpr std::string_view dead_mark = "dead_";

/// What a program costs under one config, and which functions from elsewhere it calls.
struct Costing {
  Costs costs, calls;
  Expected seen{}; ///< if it was run
  double run_seconds = 0;
};
/// For a metric that can be hunted. Empty if the program does not build, or must be run and fails.
std::optional<Costing> cost_of(Checker& checker, const CompilerConfig& config, const Subject& subject, Metric metric);

/// The two costs of the functions whose names start with `prefix`.
struct CostPair {
  double base = 0, fresh = 0;

  bool exceeds(double ratio, double gap) const { return fresh >= base * ratio && fresh >= base + gap; }
};
CostPair compare_costs(const Costing& base, const Costing& fresh, Metric metric, std::string_view prefix = "");

} // namespace shakedown
