#pragma once

#include "support/process_runner.hpp"

struct rusage;

namespace shakedown {

/// Runs one command to its end, and kills whatever it leaves behind. `group` holds its process group meanwhile.
/// Gives up early if `cancel` becomes readable. Use it through `ProcessRunner`.
ProcessResult run_process(const Command& command, std::atomic<int>& group, int cancel);

double cpu_seconds(const rusage& usage);

} // namespace shakedown
