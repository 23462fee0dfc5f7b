#pragma once

#include "harvest/unit.hpp"

namespace shakedown::harvest {

/// Inputs in which the boundary values of any `strength` of the function's numeric parameters meet in every way.
std::vector<Slots> boundary_inputs(const Unit& unit, const Definition& function, std::size_t strength,
                                   std::uint64_t seed);

} // namespace shakedown::harvest
