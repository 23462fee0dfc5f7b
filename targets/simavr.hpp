#pragma once

#include "support/arguments.hpp"

namespace shakedown {

/// If `runner` starts simavr, returns a command that runs it so that it cannot open a socket. Returns any other runner
/// unchanged. The binary's path can be appended to the result.
std::vector<std::string> disable_simavr_gdb_server(Arguments runner);

} // namespace shakedown
