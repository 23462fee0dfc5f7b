#include "targets/devices.hpp"

#include "support/strings.hpp"
#include "support/toml_file.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <regex>

namespace shakedown {
namespace {

constexpr std::size_t max_devices = 1000;

Device read_device(const TomlTable& table, const fs::path& file) {
  Device device{.name = table.required_string("name"),
                .tags = table.strings("tags"),
                .reset = table.string("reset").value_or(""),
                .timeout = table.duration("timeout").value_or(Device{}.timeout),
                .slowdown = static_cast<double>(table.number("slowdown").value_or(10)),
                .ssh = table.words("ssh"),
                .ssh_runner = table.words("runner"),
                .directory = table.string("folder").value_or("/tmp"),
                .gdb = table.string("gdb").value_or(""),
                .debugger = table.string("debugger").value_or("gdb-multiarch"),
                .gdb_reset = table.strings("gdb_reset"),
                .flash = table.string("flash").value_or(""),
                .run = table.string("run").value_or(""),
                .serial = table.string("serial").value_or(""),
                .baud = table.number("baud").value_or(Device{}.baud)};
  if (!std::regex_match(device.name, std::regex(R"([\w.-]{1,100})")))
    table.fail("name", "a device's name may hold only letters, digits, '.', '-' and '_'");
  if (device.slowdown < 1)
    table.fail("slowdown", "'slowdown' must be at least 1");
  if (std::ranges::count(std::array{device.ssh.empty(), device.gdb.empty(), device.flash.empty()}, false) != 1)
    table.fail("name", std::format("the device {} needs exactly one of 'ssh', 'gdb' and 'flash'", device.name));
  if (device.flash.empty() != device.serial.empty())
    table.fail("serial", "'flash' and 'serial' go together");
  if (device.gdb_reset.empty())
    device.gdb_reset = {"monitor reset halt"};
  // Commands run in scratch folders.
  device.serial = device.serial.empty() ? "" : fs::absolute(device.serial).string();
  for (std::size_t at = 1; at < device.ssh.size(); ++at)
    if ((device.ssh[at - 1] == "-i" || device.ssh[at - 1] == "-F") && fs::exists(device.ssh[at]))
      device.ssh[at] = fs::absolute(device.ssh[at]);

  std::string name = table.required_string("target");
  if (name.ends_with(".toml") && !fs::exists(name))
    name = file.parent_path() / name;
  const Target target = table.located("target", name, load_target);
  device.target = name;
  device.target_name = target.name;
  if (target.memory.has_value() == !device.ssh.empty())
    table.fail("target", std::format("the target {} {}", target.name,
                                     target.memory ? "has no operating system, so use 'gdb' or 'flash'"
                                                   : "runs Linux, so use 'ssh'"));
  const std::string program = !device.ssh.empty() ? "ssh" : !device.gdb.empty() ? device.debugger : "stty";
  if (!find_program(program))
    table.fail("name", std::format("the device {} needs {}, which is not installed", device.name, program));
  return device;
}

} // namespace

DeviceFile load_devices(const std::string& path, const std::vector<std::string>& tags) {
  const TomlTable table = TomlTable::parse(read_file(path), path, {"device", "locks", "probe_interval", "patience"});
  DeviceFile file{.path = fs::absolute(path).lexically_normal(),
                  .tags = tags,
                  .locks = fs::absolute(table.string("locks").value_or("/run/lock"))};
  file.probe_interval = table.duration("probe_interval").value_or(file.probe_interval);
  file.patience = table.duration("patience").value_or(file.patience);
  if (!fs::is_directory(file.locks))
    table.fail("locks",
               std::format("{} is not a folder; name one for the devices' locks with 'locks'", file.locks.string()));
  std::vector<std::string> names;
  for (const TomlTable& entry :
       table.tables("device", {"name", "target", "tags", "reset", "timeout", "slowdown", "ssh", "runner", "folder",
                               "gdb", "debugger", "gdb_reset", "flash", "run", "serial", "baud"})) {
    Device device = read_device(entry, path);
    if (std::ranges::count(names, device.name) > 0)
      entry.fail("name", std::format("two devices are called {}", device.name));
    if (names.size() == max_devices)
      entry.fail("name", std::format("a file may hold at most {} devices", max_devices));
    names.push_back(device.name);
    if (std::ranges::all_of(tags, [&](const std::string& tag) { return std::ranges::count(device.tags, tag) > 0; }))
      file.devices.push_back(std::move(device));
  }
  if (file.devices.empty())
    throw Error(names.empty() ? path + " has no [[device]]"
                              : std::format("no device in {} is tagged {}", path, join(tags, " and ")));
  return file;
}

} // namespace shakedown
