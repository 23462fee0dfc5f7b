#pragma once

#include "generators/random_source.hpp"
#include "program/case.hpp"
#include "toolchain/compiler_config.hpp"

namespace shakedown {

/// A case made of one function of `seed` and those that it calls, changed a little, perhaps with parts of `donor`.
/// Both are analysed. Empty if nothing defined came of it.
std::optional<Case> mutated_case(RandomSource& random_source, const Program& seed, const Program& donor,
                                 const Features& features);

} // namespace shakedown
