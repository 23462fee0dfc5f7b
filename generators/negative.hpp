// Pairs of programs that differ in one place: one is valid, and the other breaks one rule that a compiler must diagnose
// (C11 5.1.1.3).

#pragma once

#include "generators/random_source.hpp"
#include "support/arguments.hpp"

#include <array>

namespace shakedown {

/// One rule of generators/data/violations.toml, broken with some types, in some place.
struct Violation {
  std::size_t rule = 0;
  /// The types, and then the expression, the statement and the function around it. 0 is the plainest of each.
  std::array<std::size_t, 4> setting{};

  /// The clause, and what is wrong.
  std::string title() const;
  /// Where it stands, such as "under sizeof"; empty in the plainest place.
  std::string place() const;
  std::string valid() const;
  std::string invalid() const;
};

std::size_t count_violation_rules();
/// The rules take turns by `number`. Without `c11`, it keeps to what C99 has too.
Violation random_violation(RandomSource& random_source, std::uint64_t number, bool c11);

} // namespace shakedown
