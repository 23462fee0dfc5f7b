#pragma once

#include "generators/random/case_skeleton.hpp"
#include "toolchain/compiler_config.hpp"

namespace shakedown {

/// Makes an analysed sketch of one function of any program, whether or not that has a `main`, checks itself or links.
///
/// The function's arguments become inputs. A check against a known value, a call to the C library and a call to a
/// function that is defined elsewhere each become a note of their operands in a checksum. The program's own functions
/// keep their places. Empty if the function is too large, or needs what `features` or the harness lack.
std::optional<CaseSkeleton> sketch_of(Program program, RandomSource& random_source, const Features& features);

} // namespace shakedown
