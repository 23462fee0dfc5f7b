// Programs that grow along one axis. The preprocessor does the repeating, so a program of any size fits in a report.

#pragma once

#include "generators/random_source.hpp"

#include <vector>

namespace shakedown {

/// A row of generators/data/stress.toml, which explains each key.
struct Axis {
  std::string name, program, model;
  std::uint64_t minimum = 0;
};
const std::vector<Axis>& stress_axes();

constexpr std::uint64_t max_stress_size = 1 << 17;

/// One program, at every size.
struct Growth {
  const Axis* axis;
  std::string type; ///< of its values

  /// A whole program that exits 0 if its result is right.
  std::string text(std::uint64_t size) const;
};

/// The axes take turns by `number`.
Growth random_growth(RandomSource& random_source, std::uint64_t number);

} // namespace shakedown
