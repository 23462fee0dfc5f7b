// worker and workers.

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/session.hpp"
#include "farm/service.hpp"
#include "farm/wire.hpp"
#include "support/strings.hpp"

#include <unistd.h>

#include <format>
#include <print>

namespace shakedown {
namespace {

std::string health(bool is_out, const std::string& trouble) {
  return is_out ? "taken out" : trouble.empty() ? "well" : trouble;
}

} // namespace

int worker(Session& session, const Options& options) {
  CompilerRegistry& registry = session.start(options.jobs);
  const std::string name = options.name.empty() ? std::format("{}-{}", host_name(), getpid()) : options.name;
  run_worker(registry,
             {options.farm, name, session.jobs(), options.configs, options.targets, options.devices,
              options.device_tags, options.allow_commands},
             session.get_logger());
  return nothing_wrong;
}

int workers(Session& /*session*/, const Options& options) {
  Bus bus(options.farm, "shakedown workers");
  for (const std::string& name : options.take_out)
    give_order(bus, name, true);
  for (const std::string& name : options.put_back)
    give_order(bus, name, false);
  const std::vector<WorkerInfo> all = read_workers(bus);
  if (options.json) {
    print_json({{"workers", all}});
    return nothing_wrong;
  }
  for (const WorkerInfo& one : all) {
    std::vector<std::string> compilers, targets;
    for (const auto& [name, compiler] : one.compilers)
      compilers.push_back(std::format("{} ({})", name, compiler.hash.substr(0, 8)));
    for (const auto& [name, triple] : one.targets)
      targets.push_back(name);
    std::print("{}: {}; shakedown {}; {} of {} busy, {} done{}\n  compilers: {}\n  targets: {}\n", one.name,
               health(one.is_out, one.trouble), one.version, one.busy, counted(one.jobs, "job"), one.done,
               one.allows_commands ? "; allows commands" : "", join(compilers, ", "), join(targets, ", "));
    for (const DeviceOffer& device : one.devices)
      std::print("  board {} ({}): {}\n", device.name, device.target, health(device.is_out, device.trouble));
  }
  std::print("{}\n", counted(all.size(), "worker"));
  return nothing_wrong;
}

} // namespace shakedown
