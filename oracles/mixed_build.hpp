// One program built by two configs, to see whether they agree on how to make a call.

#pragma once

#include "oracles/check.hpp"

#include <array>

namespace shakedown {

/// The flags that may change the ABI: all but those known not to, such as -O2. So a flag that we have never heard of
/// cannot make two configs disagree on purpose.
Arguments abi_flags(const Arguments& flags);
/// The flags other than those.
Arguments abi_neutral_flags(const Arguments& flags);
/// Of `abi_flags`, those that choose a CPU or a word size, which all compilers must take to mean the same.
Arguments machine_flags(const Arguments& flags);
/// Whether what one builds must work with what the other builds.
bool share_abi(const CompilerConfig& one, const CompilerConfig& other);

enum Side : std::uint8_t { caller_side, callee_side };
using Pair = std::array<CompilerConfig, 2>; ///< by `Side`
using Halves = std::array<SourceFile, 2>;   ///< by `Side`

/// The sides in the order in which to try linking with them. The second may have a helper library, or a liking for
/// code that is not position-independent, which the first lacks.
std::array<Side, 2> linking_order(const Pair& pair);

class MixedBuild {
public:
  /// Compiles each half under its own config.
  MixedBuild(Checker& checker, const Pair& pair, const Halves& halves);

  /// The side that did not compile, if any.
  std::optional<Side> broken_side() const { return broken_; }
  /// Links the halves with any further files, and runs them. If they do not link, that is `not_run`.
  Outcome check(const std::vector<SourceFile>& more = {}, const std::optional<Expected>& expected = Expected{}) const;

  static constexpr double run_seconds = 2;

private:
  Checker& checker_;
  const Pair& pair_;
  std::vector<Binary> objects_;
  std::optional<Side> broken_;
};

} // namespace shakedown
