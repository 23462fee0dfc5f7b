#pragma once

#include "support/process_runner.hpp"
#include "targets/target.hpp"

namespace shakedown {

/// For a `command` that ended with SIGILL under QEMU's user-mode emulator: whether every CPU would stop there, since
/// the instruction is a deliberate trap or is not code at all. Otherwise the emulated CPU may only lack that
/// instruction.
bool is_trap(ProcessRunner& process_runner, const Target& target, Command command);

} // namespace shakedown
