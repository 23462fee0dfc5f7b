#include "farm/worker_registry.hpp"

#include "farm/wire.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <unistd.h>

namespace shakedown {

const CompilerOffer* WorkerInfo::compiler_for(const std::string& target, const std::string& typed) const {
  if (!targets.contains(target))
    return nullptr;
  const std::string prefixed = targets.at(target) + "-" + typed;
  const bool is_prefixed = target != "host" && starts_with_any(typed, {"gcc", "g++"}) && compilers.contains(prefixed);
  const auto found = compilers.find(is_prefixed ? prefixed : typed);
  return found != compilers.end() ? &found->second : nullptr;
}

bool Needs::are_met_by(const WorkerInfo& worker) const {
  const auto has_tags = [&](const DeviceOffer& device) {
    return std::ranges::all_of(device_tags,
                               [&](const std::string& tag) { return std::ranges::count(device.tags, tag) > 0; });
  };
  const auto has = [&](const Tool& tool) {
    const CompilerOffer* compiler = worker.compiler_for(tool.target, tool.compiler);
    std::vector<DeviceOffer> devices = worker.devices;
    std::erase_if(devices, [&](const DeviceOffer& device) { return device.target != tool.target; });
    return (device_tags.empty() || (!devices.empty() && std::ranges::all_of(devices, has_tags))) &&
           (tool.compiler.empty() ? worker.targets.contains(tool.target)
                                  : compiler != nullptr && (tool.hash.empty() || tool.hash == compiler->hash));
  };
  return worker.version == version && (worker.allows_commands || !commands) && std::ranges::all_of(tools, has);
}

std::string Needs::description() const {
  std::vector<std::string> parts;
  for (const Tool& tool : tools)
    parts.push_back(std::format("{}{} for {}", tool.compiler.empty() ? "a compiler" : tool.compiler,
                                tool.hash.empty() ? "" : " (hash " + tool.hash.substr(0, 8) + ")", tool.target));
  return std::format("{}{}{}, and shakedown {}", join(parts, ", "),
                     device_tags.empty() ? "" : std::format(", on boards tagged {}", join(device_tags, " and ")),
                     commands ? ", with --allow-commands" : "", version);
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::vector<WorkerInfo> read_workers(Bus& bus) {
  const std::set<std::string> out = read_orders(bus);
  std::vector<WorkerInfo> workers;
  for (const auto& [key, bytes] : bus.entries(Bus::Bucket::live, "worker"))
    if (const std::optional<WorkerInfo> worker = try_decode<WorkerInfo>(bytes))
      workers.emplace_back(*worker).obey(out);
  std::ranges::sort(workers, {}, &WorkerInfo::name);
  return workers;
}

void WorkerInfo::obey(const std::set<std::string>& out) {
  is_out = out.contains(name);
  for (DeviceOffer& device : devices)
    device.is_out = out.contains(device.name);
}

void announce(Bus& bus, const WorkerInfo& worker) {
  bus.put(Bus::Bucket::live, "worker." + key_part(worker.name), encode(worker));
}

void withdraw(Bus& bus, const std::string& worker) { bus.erase(Bus::Bucket::live, "worker." + key_part(worker)); }

std::set<std::string> read_orders(Bus& bus) {
  std::set<std::string> names;
  for (const auto& [key, name] : bus.entries(Bus::Bucket::orders, "out"))
    names.insert(name);
  return names;
}

void give_order(Bus& bus, const std::string& name, bool is_out) {
  const std::set<std::string> out = read_orders(bus);
  std::vector<std::string> names(out.begin(), out.end());
  for (const WorkerInfo& worker : read_workers(bus)) {
    names.push_back(worker.name);
    std::ranges::transform(worker.devices, std::back_inserter(names), &DeviceOffer::name);
  }
  if (std::ranges::count(names, name) == 0)
    throw Error(std::format("the farm has no worker or device '{}'{}", name, suggestion(name, names)));
  const std::string key = "out." + key_part(name);
  is_out ? bus.put(Bus::Bucket::orders, key, name) : bus.erase(Bus::Bucket::orders, key);
}

} // namespace shakedown
