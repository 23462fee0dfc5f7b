#pragma once

#include "oracles/verdict.hpp"
#include "support/process_runner.hpp"

namespace shakedown {

/// The verdict on a compiler's run, from how it ended and what it said. The detail leaves out names, numbers and
/// addresses that vary with the program, so that it stays the same while the program is reduced.
Outcome judge_compiler(const ProcessResult& finished);

/// Text in the compiler's messages that shows the same failure, for a script to look for. May be empty.
std::string failure_marker(const Outcome& outcome);

/// The first symbol that a link failure names as undefined; else empty.
std::string find_undefined_symbol(const Outcome& outcome);

std::string signal_name(int signal);

} // namespace shakedown
