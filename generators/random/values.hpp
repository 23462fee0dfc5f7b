#pragma once

#include "generators/random_source.hpp"
#include "program/types.hpp"

namespace shakedown {

enum class Spread : std::uint8_t {
  tiny,     ///< 0 to 3
  small,    ///< a few bits, of either sign
  half,     ///< half the type's width, so that products fit
  near,     ///< beside one of the case's constants
  boundary, ///< beside a power of two or a limit
  any,
  mixed, ///< one of the above
};

/// A value of an arithmetic type, for a constant or an input. Floating values are finite.
u128 draw_value(RandomSource& random_source, const TypeInfo& type, Spread spread, std::span<const u128> constants);

} // namespace shakedown
