#pragma once

#include "farm/compiler_allowlist.hpp"

namespace shakedown {

/// Serves a farm with this machine's compilers and boards, until the user interrupts it. Throws `Error` if it cannot
/// start.
void run_worker(CompilerRegistry& registry, const WorkerSettings& settings,
                const std::function<void(const std::string&)>& log);

} // namespace shakedown
