#include "engine/matrix.hpp"

#include "engine/time_limit.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <format>
#include <span>

namespace shakedown {

std::vector<std::string> LocalProber::default_configs(const std::shared_ptr<const Target>& target) {
  std::vector<std::string> lines;
  for (const Family family : {Family::gcc, Family::clang}) {
    const std::vector<std::string> compilers = target->is_host()       ? installed_compilers(*target, family)
                                               : family == Family::gcc ? std::vector<std::string>{target->compiler}
                                                                       : std::vector<std::string>{};
    if (compilers.empty())
      continue;
    for (const std::string& older : std::span(compilers).last(std::min<std::size_t>(compilers.size(), 3)))
      lines.push_back(older + " -O2");
    const std::vector<std::string> wide{compilers.back(), "-O3", "-march=x86-64-v3"};
    lines = lines + Arguments{compilers.back() + " -O1", compilers.back() + " -Os",
                              target->is_host() && try_config(registry_.checker.process_runner(), target, wide)
                                  ? join_words(wide)
                                  : compilers.back() + " -O3"};
  }
  if (lines.empty())
    throw Error("no GCC or Clang is on PATH; install one, or name a compiler with --config");
  return lines;
}

CompilerConfig LocalProber::probe(const std::shared_ptr<const Target>& target, const Arguments& line) {
  CompilerConfig config = probe_config(registry_.checker.process_runner(), target, line);
  if (!target->has_libc || target->devices)
    registry_.runtimes.attach(config);
  return config;
}

CompilerConfig TimeLimitedProber::probe(const std::shared_ptr<const Target>& target, const Arguments& line) {
  CompilerConfig config = LocalProber::probe(target, line);
  runtimes_.attach(config);
  has_config_ = true;
  return config;
}

bool TimeLimitedProber::should_skip(const Target& target, const Arguments& line) {
  if (!has_config_ || !is_past_deadline(Deadline::probing, settings_, ProcessRunner::total_cpu_seconds()))
    return false;
  const std::scoped_lock lock(mutex_);
  skipped_configs_.insert(join_words(line) + (target.is_host() ? "" : " [" + target.name + "]"));
  return true;
}

namespace {

struct Pairing {
  std::shared_ptr<const Target> target;
  Arguments line;
  std::optional<CompilerConfig> config{};
  std::string refusal{};
  bool is_fatal = false, is_skipped = false;
};

std::vector<CompilerConfig> expand(Prober& prober, const MatrixBlock& block) {
  std::vector<Pairing> pairings;
  for (const std::string& name : block.targets.empty() ? std::vector<std::string>{"host"} : block.targets) {
    const auto target = prober.target(name);
    for (const std::string& line : block.configs.empty() ? prober.default_configs(target) : block.configs)
      pairings.push_back({target, split_words(line)});
  }
  if (pairings.size() > max_configs)
    throw Error(std::format("a campaign may have at most {} configs", max_configs));
  tbb::parallel_for_each(pairings, [&](Pairing& pairing) {
    try {
      pairing.is_skipped = prober.should_skip(*pairing.target, pairing.line);
      if (!pairing.is_skipped)
        pairing.config = prober.probe(pairing.target, pairing.line);
    } catch (const Error& error) {
      pairing.refusal = error.what();
      pairing.is_fatal = dynamic_cast<const WrongTarget*>(&error) == nullptr;
    }
  });
  std::vector<CompilerConfig> configs;
  for (const Pairing& pairing : pairings) {
    const auto partnered = [&](auto member) {
      return std::ranges::any_of(pairings, [&](const Pairing& other) {
        return (other.config || other.is_skipped) && other.*member == pairing.*member;
      });
    };
    if (pairing.is_fatal || (!pairing.refusal.empty() && (!partnered(&Pairing::line) || !partnered(&Pairing::target))))
      throw Error(pairing.refusal);
    if (pairing.config)
      configs.push_back(*pairing.config);
  }
  return configs;
}

} // namespace

std::vector<CompilerConfig> build_matrix(Prober& prober, const std::vector<MatrixBlock>& blocks) {
  std::vector<CompilerConfig> configs;
  std::set<std::string> labels;
  for (const MatrixBlock& block : blocks)
    try {
      for (CompilerConfig& config : expand(prober, block))
        if (labels.insert(config.label()).second)
          configs.push_back(std::move(config));
    } catch (const Error& error) {
      throw Error((block.origin.empty() ? "" : block.origin + ": ") + error.what());
    }
  return configs;
}

std::vector<CompilerConfig> build_matrix(CompilerRegistry& registry, const std::vector<MatrixBlock>& blocks) {
  LocalProber prober(registry);
  std::vector<CompilerConfig> configs = build_matrix(prober, blocks);
  for (const CompilerConfig& config : configs)
    registry.introduce(config);
  return configs;
}

} // namespace shakedown
