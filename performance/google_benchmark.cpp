#include "performance/google_benchmark.hpp"

#include "oracles/statistics.hpp"
#include "support/files.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include <format>

namespace shakedown {

BenchmarkClock get_benchmark_clock(const std::string& benchmark_name) {
  // Only "/threads:N" can follow the clock.
  const std::string name = benchmark_name + "/";
  return name.contains("/manual_time/") ? BenchmarkClock::manual
         : name.contains("/real_time/") ? BenchmarkClock::real
                                        : BenchmarkClock::cpu;
}

std::map<std::string, double> parse_google_benchmark_times(std::string output) {
  // The library prints non-finite numbers as bare words, which are not JSON. A string cannot hold a raw newline.
  for (const char* value : {"NaN", "-NaN", "Infinity", "-Infinity"})
    for (const char* line_end : {",\n", "\n"})
      boost::replace_all(output, std::format(": {}{}", value, line_end), std::format(": null{}", line_end));
  const std::map<std::string, double> unit_seconds{{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const nlohmann::json document = nlohmann::json::parse(output);
  // Two benchmarks may have one name, so the key has their indices too.
  std::map<std::tuple<std::string, int, int>, std::vector<double>> repetitions;
  for (const nlohmann::json& entry : document.at("benchmarks")) {
    const std::string name = entry.at(entry.contains("run_name") ? "run_name" : "name");
    if (entry.value("error_occurred", false))
      throw Error(std::format("{} reports: {}", name, entry.value("error_message", "")));
    // The median may be all that is printed. Added to its own repetitions, it leaves their median unchanged.
    if (entry.value("aggregate_name", "median") != "median")
      continue;
    // A manual time is printed as `real_time`.
    const double time = entry.at(get_benchmark_clock(name) == BenchmarkClock::cpu ? "cpu_time" : "real_time");
    repetitions[{name, entry.value("family_index", 0), entry.value("per_family_instance_index", 0)}].push_back(
        time * unit_seconds.at(entry.at("time_unit")));
  }
  if (repetitions.empty())
    throw Error("it ran no benchmark");
  std::map<std::string, double> times;
  for (const auto& [key, seconds] : repetitions) {
    std::string name = std::get<0>(key);
    for (int occurrence = 2; times.contains(name); ++occurrence)
      name = std::format("{}/#{}", std::get<0>(key), occurrence);
    times[name] = median(seconds);
  }
  return times;
}

} // namespace shakedown
