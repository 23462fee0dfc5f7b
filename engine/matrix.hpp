#pragma once

#include "engine/settings.hpp"
#include "oracles/compiler_registry.hpp"

#include <set>

namespace shakedown {

/// Whoever has the compilers: this machine, or a farm's workers. Thread-safe.
class Prober {
public:
  virtual ~Prober() = default;
  virtual std::shared_ptr<const Target> target(const std::string& name) = 0;
  /// Every level for the newest release of each compiler, and -O2 for the two before it.
  virtual std::vector<std::string> default_configs(const std::shared_ptr<const Target>& target) = 0;
  /// Throws as `probe_config` does.
  virtual CompilerConfig probe(const std::shared_ptr<const Target>& target, const Arguments& line) = 0;
  /// Whether to leave that config out of the matrix, unprobed.
  virtual bool should_skip(const Target& /*target*/, const std::vector<std::string>& /*line*/) { return false; }
};

class LocalProber : public Prober {
public:
  explicit LocalProber(CompilerRegistry& registry) : registry_(registry) {}
  std::shared_ptr<const Target> target(const std::string& name) override { return registry_.target(name); }
  std::vector<std::string> default_configs(const std::shared_ptr<const Target>& target) override;
  CompilerConfig probe(const std::shared_ptr<const Target>& target, const Arguments& line) override;

private:
  CompilerRegistry& registry_;
};

/// For a campaign of generated cases: attaches each config's runtime, and skips the configs that remain at
/// `Deadline::probing`, once one is ready.
class TimeLimitedProber : public LocalProber {
public:
  TimeLimitedProber(CompilerRegistry& registry, const Settings& settings)
      : LocalProber(registry), runtimes_(registry.runtimes), settings_(settings) {}
  CompilerConfig probe(const std::shared_ptr<const Target>& target, const Arguments& line) override;
  bool should_skip(const Target& target, const Arguments& line) override;
  /// The labels of the skipped configs. Not thread-safe.
  const std::set<std::string>& get_skipped_configs() const { return skipped_configs_; }

private:
  Runtimes& runtimes_;
  const Settings& settings_;
  std::atomic<bool> has_config_ = false;
  std::mutex mutex_;
  std::set<std::string> skipped_configs_;
};

/// The configs that the blocks ask for, each probed. A config is paired with those of its block's targets that it can
/// generate code for. Throws `Error` unless every config and every target finds a partner.
std::vector<CompilerConfig> build_matrix(Prober& prober, const std::vector<MatrixBlock>& blocks);
std::vector<CompilerConfig> build_matrix(CompilerRegistry& registry, const std::vector<MatrixBlock>& blocks);

} // namespace shakedown
