// The ways to run a binary: here, on an emulator, or on one device.

#pragma once

#include "targets/frames.hpp"
#include "targets/target.hpp"

namespace shakedown {

/// A board, as a file of devices describes it; docs/boards.md explains each key.
struct Device {
  std::string name;
  std::string target, target_name; ///< as `load_target` takes it, and as it gives it
  std::vector<std::string> tags;
  std::string reset; ///< a shell command
  double timeout = 30, slowdown = 10;

  Arguments ssh, ssh_runner;
  std::string directory;

  std::string gdb, debugger;
  std::vector<std::string> gdb_reset;

  std::string flash, run, serial; ///< two shell commands and a port
  std::uint64_t baud = 115200;
};

/// Runs the binary at the end of `command.words`, which start with the target's runner.
ProcessResult run_locally(ProcessRunner& process_runner, const Target& target, Command command);

struct DeviceJob {
  std::string elf;
  Arguments arguments;
  std::string input;
  double seconds; ///< on this machine
};

/// `directory` is the device's own, and holds its connection between runs. Unless the reply is whole, `finished.err`
/// says what went wrong.
Reply run_on_device(ProcessRunner& process_runner, const Target& target, const Device& device,
                    const fs::path& directory, const DeviceJob& job);
/// Closes that connection.
void disconnect(ProcessRunner& process_runner, const Device& device, const fs::path& directory);

} // namespace shakedown
