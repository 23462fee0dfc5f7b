#pragma once

#include "support/process_runner.hpp"

namespace shakedown {

/// Each of these tapes of choices after a few of libFuzzer's mutations. libFuzzer owns its process and its random
/// state, and a campaign must be repeatable, so this runs our own binary with `tape_command` as its one argument, and
/// that must call `serve_tapes`.
std::vector<std::string> mutate_tapes(ProcessRunner& process_runner, const std::vector<std::string>& tapes,
                                      std::uint64_t seed);

constexpr std::string_view tape_command = "mutate-tapes";
[[noreturn]] void serve_tapes();

} // namespace shakedown
