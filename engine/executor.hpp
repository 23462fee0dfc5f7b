#pragma once

#include "engine/settings.hpp"
#include "storage/store.hpp"
#include "strategies/strategy.hpp"

namespace shakedown {

/// The generator of bundles whose cases are written tests.
constexpr const char* written_tests = "suite";

/// Thrown by a site that could not get some work done, though it might another time.
struct Unavailable : Error {
  using Error::Error;
};

/// Thrown when a compiler has been replaced or the scratch disk is full, so that the latest results mean nothing.
struct EnvironmentChanged : Error {
  using Error::Error;
};

/// Where a campaign's work with compilers is done: on this machine, or on a farm. It keeps no state of the campaign's,
/// so that both give the same results. Thread-safe once it is started.
class Executor {
public:
  virtual ~Executor() = default;

  virtual const std::vector<CompilerConfig>& configs() const = 0;
  virtual std::string compiler_hash(const CompilerConfig& config) = 0;

  /// What follows needs the campaign's seed.
  virtual void start(std::uint64_t seed) = 0;
  /// As the function `is_fixed`.
  virtual bool is_fixed(const Finding& finding, const CompilerConfig& config) = 0;
  /// Throws `Error` if the generator cannot be used.
  virtual Strategy& source(const std::string& generator) = 0;
  /// Of a miscompile: `common`, if that cures it. Empty if the hit's source does not fail as it stands.
  virtual std::optional<GuiltyPass> guilty_pass(const Failure& failure, const GuiltyPass& common) = 0;
  virtual std::vector<std::string> shape(const Failure& failure) = 0;
  /// Judges, reduces and blames. `out_of_time` cuts the reduction short.
  virtual TriageResult examine(const Failure& failure, const std::function<bool()>& out_of_time) = 0;

  /// Throws `EnvironmentChanged`. A farm's workers watch their own compilers.
  virtual void verify_environment() {}
  /// Waits a little, then proves each config anew and drops its sources. Not thread-safe. Throws `Error`.
  virtual void renew() {}

  /// How many tasks should be made before they are run. A farm's start when they are made.
  virtual std::size_t lookahead() const { return 0; }
  virtual double remote_cpu_seconds() const { return 0; }
};

/// Whether the hit's generator examines it, in place of the `ProgramOracle`.
bool has_own_judge(const Failure& failure);

class LocalExecutor : public Executor {
public:
  struct Hooks {
    std::function<void(const std::string&)> log;
    decltype(StrategyContext::trace) trace{};
  };
  /// Proves each config, and gives it its runtime unless only written tests are to run. Throws `Error`.
  LocalExecutor(CompilerRegistry& registry, std::vector<CompilerConfig> configs, Settings settings, Hooks hooks);

  const std::vector<CompilerConfig>& configs() const override { return configs_; }
  std::string compiler_hash(const CompilerConfig& config) override;
  bool is_fixed(const Finding& finding, const CompilerConfig& config) override;
  void start(std::uint64_t seed) override;
  Strategy& source(const std::string& generator) override;
  std::optional<GuiltyPass> guilty_pass(const Failure& failure, const GuiltyPass& common) override;
  std::vector<std::string> shape(const Failure& failure) override;
  TriageResult examine(const Failure& failure, const std::function<bool()>& out_of_time) override;

  void verify_environment() override;
  void renew() override;

  /// For a part of a campaign's configs: generates only what all of that campaign's can compile.
  void limit_features(const std::vector<Features>& features);

private:
  /// Makes them the site's configs.
  void prove(std::vector<CompilerConfig> configs);
  /// The config that the hit was built with. Empty if a written test's own flags do not work.
  std::optional<CompilerConfig> config_of(const Failure& failure);
  OracleResult judge(const Failure& failure, const CompilerConfig& config, Subject& subject);

  CompilerRegistry& registry_;
  std::vector<CompilerConfig> configs_;
  Settings settings_;
  Hooks hooks_;
  std::uint64_t seed_ = 0;
  /// For each compiler's command: its programs, and their `stamp_of`.
  std::map<std::vector<std::string>, std::pair<std::vector<std::string>, std::string>> stamps_;
  std::optional<FlagSampler> flag_sampler_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Strategy>> sources_;
};

} // namespace shakedown
