#pragma once

#include "oracles/verdict.hpp"
#include "support/arguments.hpp"

#include <optional>

namespace shakedown {

/// One case that failed under one config, confirmed alone.
struct Failure {
  std::int64_t id = 0;
  std::uint64_t case_number = 0;
  std::string generator, config; ///< the config's label
  Verdict verdict = Verdict::wrong_code;
  std::string detail{};
  std::string source{};   ///< a whole program that should fail in the same way; may be empty
  std::string fallback{}; ///< the very text that failed, with its harness, in case `source` does not
  std::optional<Expected> expected{};
  double run_seconds = 0;
  Arguments extra_flags{};    ///< that exploring added to the config
  std::uint64_t position = 0; ///< the campaign's count of cases when the store took it
  /// If it comes from a written test. `extra_flags` are then all its flags, and `expected` has only the exit status
  /// that the test wants, if that is known.
  std::string test{};
  Arguments arguments{};
  std::string input{};
};

} // namespace shakedown
