#pragma once

#include "oracles/compiler_registry.hpp"
#include "oracles/cost.hpp"
#include "performance/workloads.hpp"

namespace shakedown {

/// What is linked with every workload of one config: the driver, and padding that moves code and data about.
/// Thread-safe.
class BenchmarkHarness {
public:
  BenchmarkHarness(CompilerRegistry& registry, CompilerConfig config, std::uint64_t seed)
      : registry(registry), config(std::move(config)), seed_(seed) {}

  /// The plain driver only runs the workload once. These throw `Error`.
  std::string driver(bool is_plain);
  /// Four layouts in a row start code at each quarter of a cache line. All else about them is random.
  std::string padding(std::uint64_t layout);

  CompilerRegistry& registry;
  const CompilerConfig config;

private:
  std::string object(const std::string& key, const SourceFile& source, const Arguments& flags);

  std::uint64_t seed_;
  std::mutex mutex_;
  std::map<std::string, Binary> objects_;
};

/// One workload under one config.
class WorkloadBuild {
public:
  WorkloadBuild(BenchmarkHarness& harness, const Workload& workload);

  struct Compilation {
    Outcome outcome;
    double peak_bytes = 0; ///< 0 without GNU time
  };
  /// The first compilation is the one that is linked. Later ones are only measured.
  Compilation compile();
  /// With `is_counted`, for a run that leaves a trace of its instructions. `can_count` must hold then.
  Binary link(std::uint64_t layout, bool is_counted = false);
  Outcome run(const Binary& binary, const Arguments& arguments = {}, bool is_counted = false);

  bool can_count() const { return counting(config_).has_value() && !workload_.is_google_benchmark; }
  bool varies_layout() const {
    return workload_.kind != Workload::Kind::commands || workload_.link.find("{layout}") != std::string::npos;
  }
  /// An object for the link-time optimiser holds no code yet.
  bool has_code_in_objects() const { return workload_.kind != Workload::Kind::commands && !config_.uses_lto(); }
  /// Those of the workload's own objects, or else of all the binary, with its driver and libraries.
  double code_bytes(const Binary& binary, bool in_objects);
  /// Of what is loaded, so without names or the compiler's signature.
  std::uint64_t hash(const Binary& binary);
  const CompilerConfig& config() const { return config_; }

private:
  ProcessResult shell(const std::string& command, const fs::path& directory, const std::vector<std::string>& output,
                      const Arguments& prefix = {}, std::optional<std::uint64_t> layout = {});

  BenchmarkHarness& harness_;
  Checker& checker_;
  const Workload& workload_;
  CompilerConfig config_;
  std::optional<Binary> compiled_;
};

} // namespace shakedown
