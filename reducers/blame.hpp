#pragma once

#include "reducers/fault.hpp"

namespace shakedown {

/// The first optimisation pass at which a miscompile shows, when passes are switched on one by one. It may only expose
/// a fault that lies later.
struct GuiltyPass {
  std::string name;       ///< empty if the fault needs no optional pass
  std::string evidence{}; ///< the flags that show it, in words

  /// Without the number that tells one run of a pass from another.
  std::string stem() const;
};

/// Bisects with -opt-bisect-limit for Clang and -fdisable-* for GCC. With `thorough`, it goes on to find the one
/// transformation with -fdbg-cnt.
GuiltyPass find_guilty_pass(Checker& checker, const Fault& fault, bool thorough);

/// Whether the fault goes away when GCC runs without that one pass. It takes one check, where a bisection takes ten.
bool is_cured_without(Checker& checker, const Fault& fault, const GuiltyPass& pass);

struct Release {
  Arguments compiler;
  std::string version;
  enum class State : std::uint8_t { affected, clean, unknown } state;
};

/// Tries the fault on every release of the same compiler at hand. `verdict_of` gets each, with the fault's flags.
std::vector<Release> try_releases(CompilerRegistry& registry, const Fault& fault,
                                  const std::function<Verdict(const CompilerConfig&)>& verdict_of);
std::vector<Release> try_releases(CompilerRegistry& registry, const Fault& fault);

} // namespace shakedown
