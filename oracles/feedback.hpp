#pragma once

#include "oracles/check.hpp"

#include <map>

namespace shakedown {

/// Hashes of the things that a compiler did to one case, sorted.
using Traits = std::vector<std::uint64_t>;

/// `config`, asked to leave its statistics or remarks beside the binary. The code that it makes is the same.
CompilerConfig with_feedback(const CompilerConfig& config);
/// By case number: each counter of a pass or remark that fired, and each pair of instructions in a row.
std::map<std::uint64_t, Traits> read_feedback(ProcessRunner& process_runner, const CompilerConfig& config,
                                              const Binary& binary);

} // namespace shakedown
