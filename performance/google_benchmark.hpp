// The output of Google Benchmark's --benchmark_format=json.

#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace shakedown {

enum class BenchmarkClock : std::uint8_t { cpu, real, manual };

/// The clock that a benchmark chose with `UseRealTime` or `UseManualTime`. The library records that only in its name.
BenchmarkClock get_benchmark_clock(const std::string& benchmark_name);

/// Seconds per iteration on each benchmark's own clock, by name; the median, if it has repetitions. Throws if `output`
/// is malformed, has no benchmark, or has one that reports an error.
std::map<std::string, double> parse_google_benchmark_times(std::string output);

} // namespace shakedown
