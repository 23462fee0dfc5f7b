#include "strategies/flag_sampler.hpp"

#include "generators/random.hpp"
#include "support/strings.hpp"

#include <format>

namespace shakedown {

FlagSampler::FlagSampler(CompilerRegistry& registry, const std::vector<CompilerConfig>& configs,
                         const Settings& settings, std::uint64_t seed,
                         const std::function<void(const std::string&)>& log)
    : registry_(registry) {
  if (!settings.explore)
    return;
  std::map<std::string, bool> usable;
  for (const CompilerConfig& config : configs) {
    registry.checker.process_runner().throw_if_interrupted();
    std::vector<std::string> refused;
    FlagSpace space =
        load_flag_space(registry.checker.process_runner(), config, settings.flag_space, [&](const Arguments& flags) {
          const auto [entry, added] = usable.try_emplace(
              config.target->name + " " + join_words(config.compiler + language_flags(config.flags) + flags));
          if (added && !(entry->second = try_flags(config.with_flags(language_flags(config.flags)), flags).has_value()))
            refused.push_back(join_words(flags));
          return entry->second;
        });
    space.plan(*settings.explore, hash_bytes(config.label(), seed));
    log(std::format("{}: {}{}", config.label(),
                    space.period() > 0 ? std::format("{} bundles cover its flags", space.period()) : "random flags",
                    refused.empty() ? "" : std::format(", without {}", join(refused, ", "))));
    spaces_.emplace(&config, std::move(space));
  }
}

std::optional<CompilerConfig> FlagSampler::try_flags(const CompilerConfig& base, const Arguments& flags) const {
  const std::optional<CompilerConfig> probed =
      try_config(registry_.checker.process_runner(), base.target, base.compiler + base.flags + flags);
  if (!probed || generation_model(probed->model) != generation_model(base.model))
    return std::nullopt;
  const std::optional config = base.with_more(flags);
  // A crash even on the probe is a fault to find.
  const Verdict verdict = Runtimes::probe(registry_.checker, *config).verdict;
  return verdict == Verdict::pass || verdict == Verdict::compiler_crash ? config : std::nullopt;
}

Variant FlagSampler::variant(const CompilerConfig& base, std::uint64_t row) const {
  const auto space = spaces_.find(&base);
  Arguments flags = space == spaces_.end() ? std::vector<std::string>{} : space->second.row(row);
  std::optional<CompilerConfig> config = flags.empty() ? std::nullopt : try_flags(base, flags);
  return config ? Variant{&base, std::move(*config), std::move(flags)} : Variant{&base, base};
}

} // namespace shakedown
