#pragma once

#include "program/case.hpp"
#include "toolchain/compiler_config.hpp"

namespace shakedown {

/// Every binary operator on every pair of integer types and operand shapes (constant, variable, bit-field, lane), and
/// every tree of two operators; each on all combinations of boundary values for which it is defined.
///
/// The cases are numbered, so a campaign can stop and go on. The order is shuffled by the seed, so that a part is a
/// fair sample.
std::uint64_t systematic_size();
Case systematic_case(std::uint64_t seed, std::uint64_t number, const DataModel& model, const Features& features);

} // namespace shakedown
