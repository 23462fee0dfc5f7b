#pragma once

#include "support/process_runner.hpp"

namespace shakedown {

/// The folder that holds csmith.h, if Csmith is installed.
std::optional<fs::path> csmith_include_directory();
/// Throws `Error` unless it is.
void require_csmith();

/// Runs Csmith. Its programs need `csmith_include_directory` on the include path. Throws `Error` if it is not
/// installed; empty if it failed on this seed.
std::optional<std::string> generate_csmith(ProcessRunner& process_runner, std::uint64_t seed, std::uint64_t index);

} // namespace shakedown
