#include "farm/compiler_allowlist.hpp"

#include "farm/job.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <format>

namespace shakedown {
namespace {

/// The names by which configs may ask for this target's compilers.
std::vector<std::string> compilers_for(const Target& target, const std::vector<std::string>& named) {
  std::vector<std::string> names = named;
  if (named.empty())
    names = installed_compilers(target, Family::gcc) + installed_compilers(target, Family::clang) +
            Arguments{target.compiler, "clang", "cc"};
  for (const std::string& name : target.is_host() ? std::vector<std::string>{} : named)
    names.push_back(target.triple + "-" + name);
  return names;
}

} // namespace

CompilerAllowlist::CompilerAllowlist(CompilerRegistry& registry, const WorkerSettings& settings) : registry_(registry) {
  info_ = {.version = SHAKEDOWN_VERSION, .allows_commands = settings.allow_commands};
  std::vector<std::string> named;
  for (const std::string& compiler : settings.compilers)
    named.push_back(compiler_of(split_words(compiler)));
  for (const std::string& name : settings.targets.empty() ? target_names() : settings.targets) {
    const std::shared_ptr<const Target> target = registry.target(name);
    const bool can_run =
        target->runner.empty() ? !target->memory || target->devices : find_program(target->runner[0]).has_value();
    if (!can_run && !settings.targets.empty())
      throw Error(std::format("the target {} has no emulator here, and no board. Run: apt-get install {}", name,
                              target->packages));
    if (!can_run || (settings.targets.empty() && !find_program(target->compiler)))
      continue;
    targets_[target->name] = target;
    info_.targets[target->name] = target->triple;
    for (const std::string& compiler : compilers_for(*target, named))
      inspections_[compiler];
  }
  const WorkerInfo found = offer();
  for (const std::string& compiler : named)
    if (!found.compilers.contains(compiler))
      throw Error(std::format("the compiler '{}' is not installed, or does not work", compiler));
  if (found.compilers.empty())
    throw Error("no GCC or Clang is on PATH; install one, or name a compiler with --compiler");
}

CompilerAllowlist::Inspection CompilerAllowlist::inspect(const std::string& compiler) const {
  ProcessRunner& process_runner = registry_.checker.process_runner();
  const Arguments words = split_plainly(compiler);
  const std::string command_stamp = stamp_of(words);
  const auto make_inspection = [&](const CompilerConfig& config) {
    Inspection inspection{.files = compiler_programs(process_runner, config)};
    inspection.stamp = command_stamp + stamp_of(inspection.files);
    inspection.offer = {config.version, compiler_hash(process_runner, config)};
    return inspection;
  };
  if (words.empty())
    return {};
  for (const auto& [name, target] : boost::iends_with(words[0], ".toml") ? targets_ : decltype(targets_)())
    if (const std::optional<CompilerConfig> config = try_config(process_runner, target, words))
      return make_inspection(*config);
  const ProcessResult version = process_runner.ask(words + Arguments{"--version"});
  if (version.end == ProcessResult::End::not_started)
    return {.stamp = command_stamp};
  const std::string output = version.out + version.err;
  return make_inspection({.compiler = words, .version = output.substr(0, output.find('\n'))});
}

WorkerInfo CompilerAllowlist::offer() {
  // The lock covers the inspections, so that no caller gets the hash of a compiler that is known to have changed.
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> changed;
  for (const auto& [compiler, inspection] : inspections_)
    if (stamp_of(split_plainly(compiler) + inspection.files) != inspection.stamp)
      changed.push_back(compiler);
  // Without isolation, this thread could steal a task that takes the lock.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for_each(changed,
                           [&](const std::string& compiler) { inspections_.at(compiler) = inspect(compiler); });
  });
  WorkerInfo info = info_;
  for (const auto& [compiler, inspection] : inspections_)
    if (inspection.offer)
      info.compilers[compiler] = *inspection.offer;
  return info;
}

std::shared_ptr<const Target> CompilerAllowlist::target(const std::string& name) const {
  if (!targets_.contains(name))
    throw Error(std::format("this worker does not have the target {}", name));
  return targets_.at(name);
}

void CompilerAllowlist::require_allowed(const std::string& target, const Arguments& line, const std::string& hash) {
  require_plain(line);
  const WorkerInfo info = offer();
  const CompilerOffer* own = info.compiler_for(target, compiler_of(line));
  if (own == nullptr || (!hash.empty() && own->hash != hash))
    throw Error(std::format("this worker does not have that build of {} for {}", compiler_of(line), target));
}

void CompilerAllowlist::require_plain(const Arguments& flags) const {
  if (const std::optional<std::string> flag = flag_that_runs_code(flags); flag && !info_.allows_commands)
    throw Error(
        std::format("the flag {} can start other programs, which a worker allows only with --allow-commands", *flag));
}

} // namespace shakedown
