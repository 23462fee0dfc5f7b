// Who is on the farm, and what each can run.

#pragma once

#include "farm/bus.hpp"

namespace shakedown {

struct CompilerOffer {
  std::string version, hash;
};

struct DeviceOffer {
  std::string name, target;
  std::vector<std::string> tags;
  std::string trouble{}; ///< empty while it is well
  bool is_out = false;
};

/// What a worker announces, every second.
struct WorkerInfo {
  std::string name, version;
  std::uint64_t jobs = 0, busy = 0, done = 0;
  std::map<std::string, CompilerOffer> compilers{}; ///< by the words that start them
  std::map<std::string, std::string> targets{};     ///< their triples, by name
  std::vector<DeviceOffer> devices{};
  bool allows_commands = false;
  std::string trouble{}; ///< why it rests, if it does
  bool is_out = false;   ///< by a person's order

  /// `out` names the workers and devices that are taken out.
  void obey(const std::set<std::string>& out);
  bool is_working() const { return trouble.empty() && !is_out; }
  /// The compiler that a config with these words uses on that target, or null.
  const CompilerOffer* compiler_for(const std::string& target, const std::string& typed) const;
};

/// What a worker must have, to be given some work.
struct Needs {
  struct Tool {
    std::string target, compiler, hash; ///< an empty compiler or hash stands for any
    auto operator<=>(const Tool&) const = default;
  };
  std::string version;
  std::vector<Tool> tools;
  std::vector<std::string> device_tags{};
  bool commands = false;

  bool are_met_by(const WorkerInfo& worker) const;
  /// Such as "gcc-12 for aarch64".
  std::string description() const;
};

/// This machine's.
std::string host_name();

/// Those that have announced themselves lately, by name. They have the latest orders, which they may not have seen yet.
std::vector<WorkerInfo> read_workers(Bus& bus);
void announce(Bus& bus, const WorkerInfo& worker);
void withdraw(Bus& bus, const std::string& worker);

/// The names of the workers and devices that people have taken out.
std::set<std::string> read_orders(Bus& bus);
/// Throws `Error` for a name that no worker or device has.
void give_order(Bus& bus, const std::string& name, bool is_out);

} // namespace shakedown
