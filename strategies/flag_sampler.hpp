#pragma once

#include "generators/flag_space.hpp"
#include "oracles/compiler_registry.hpp"
#include "strategies/settings.hpp"

namespace shakedown {

/// A config as one bundle uses it. Its checks count toward `base`.
struct Variant {
  const CompilerConfig* base;
  CompilerConfig config;
  Arguments extra_flags{};
};

/// Gives each config other flags for each bundle, if the campaign explores flags. Thread-safe.
class FlagSampler {
public:
  /// `configs` must outlive it. Tells `log` what each flag space comes to.
  FlagSampler(CompilerRegistry& registry, const std::vector<CompilerConfig>& configs, const Settings& settings,
              std::uint64_t seed, const std::function<void(const std::string&)>& log);

  /// `base` with the flags of that row, or as it is if they do not work together.
  Variant variant(const CompilerConfig& base, std::uint64_t row) const;

private:
  std::optional<CompilerConfig> try_flags(const CompilerConfig& base, const Arguments& flags) const;

  CompilerRegistry& registry_;
  std::map<const CompilerConfig*, FlagSpace> spaces_;
};

} // namespace shakedown
