#pragma once

#include "oracles/check.hpp"

#include <mutex>

namespace shakedown {

/// Builds the runtimes that configs link with, and keeps them for as long as it lives.
class Runtimes {
public:
  explicit Runtimes(Checker& checker) : checker_(checker) {}

  /// Gives `config` a runtime, and proves the two together: the layout of types is as the data model says, a binary
  /// runs, a right checksum passes and a wrong one fails. Throws `Error` with the cause otherwise.
  ///
  /// The runtime is freestanding unless the config needs the C library, as sanitizers do. The target's own compiler
  /// builds it where the ABI allows, so that a fault in the compiler under test cannot reach the harness.
  void attach(CompilerConfig& config);
  /// That proof, for a config that has a runtime.
  static Outcome probe(Checker& checker, const CompilerConfig& config);
  /// A runtime that could not be built gets another try.
  void forget_failures();

private:
  /// With no `compiler`, the harness stays C text.
  std::shared_ptr<const Runtime> build(const Target& target, const Arguments& compiler, bool freestanding);

  Checker& checker_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Runtime>> built_;
  std::vector<TempDirectory> directories_;
};

/// A further line for the message that `config` cannot build, if its target's own toolchain is not installed.
std::string toolchain_advice(const CompilerConfig& config);

} // namespace shakedown
