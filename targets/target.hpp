#pragma once

#include "program/data_model.hpp"
#include "support/arguments.hpp"

#include <map>
#include <memory>
#include <optional>

namespace shakedown {

class DevicePool;

/// A machine type, as its file in `targets/data/` describes it; docs/targets.md explains each key.
struct Target {
  /// Of a machine with no operating system, in bytes.
  struct Memory {
    std::uint64_t flash = 0, ram = 0, flash_origin = 0, ram_origin = 0;
    /// What is left of `ram` for the stack.
    std::uint64_t stack() const { return std::min<std::uint64_t>(ram / 3, 32 << 10); }
  };

  std::string name;
  std::string file; ///< its absolute path, unless it is built in
  std::string triple;
  std::string macro;      ///< predefined by any compiler that generates code for it
  std::string compiler;   ///< its own compiler
  Arguments flags;        ///< for every compiler
  Arguments triple_flags; ///< for its own compiler and for Clang
  Arguments link_flags;   ///< for the freestanding runtime
  std::string clang_triple;
  bool has_clang = true;    ///< else `clang_triple` is one with the same types, for reading C
  bool has_libc = true;     ///< else every program links with the freestanding runtime
  Arguments runner;         ///< empty for the host, and for a target that has only devices
  Arguments any_cpu_runner; ///< for a config that chooses its own CPU
  std::string crash_text;   ///< what a bare machine's emulator says when it stops, and does not exit
  std::string packages, note;
  std::string cpu_macros; ///< a regex: predefined macros that name CPU features
  DataModel model;
  std::optional<Memory> memory;
  bool states_sizes = false; ///< so a compiler with other sizes or another byte order is not for it

  // Its part of the freestanding runtime.
  std::string assembly, code, console, cycles, linker_script;
  Arguments runtime_flags{"-O1"};
  std::map<std::string, std::uint64_t> system_calls;

  std::shared_ptr<DevicePool> devices; ///< if set, binaries run there

  bool is_host() const { return name == "host"; }
  bool has_runtime() const { return !assembly.empty() || memory; }
  /// The command that starts its own compiler.
  Arguments own_command() const { return Arguments{compiler} + triple_flags + flags; }
  /// A program of its binutils, such as "objdump".
  std::string tool(const std::string& program) const { return is_host() ? program : triple + "-" + program; }
};

/// `name` is "host", a built-in target, or the path of a target file. Throws `Error`.
Target load_target(const std::string& name);
/// "host" and the built-in targets other than the host's own.
std::vector<std::string> target_names();

/// The built-in target files and the runtime's sources, by file name.
const std::map<std::string_view, std::string_view>& target_files();
const std::map<std::string_view, std::string_view>& runtime_files();

} // namespace shakedown
