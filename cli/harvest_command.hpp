#pragma once

#include "support/arguments.hpp"

namespace CLI {
class App;
}

namespace shakedown {

/// What only `harvest` takes. Its files, and the options that it shares with other commands, are in `Options`.
struct HarvestOptions {
  std::vector<std::string> functions, masked, real, shared, locks, tests, accept, refute;
  Arguments compiler_flags;
  std::string corpus;
  std::size_t strength = 2, extras = 16;
};

struct Options;
void describe_harvest_options(CLI::App& app, Options& options);
/// Takes what follows `harvest ... --`, which CLI11 would refuse. Returns how many arguments are left.
int take_compiler_flags(int count, const char* const* arguments, HarvestOptions& options);

} // namespace shakedown
