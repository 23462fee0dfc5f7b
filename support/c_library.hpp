#pragma once

#include <string>

namespace shakedown {

/// Whether the host's C library defines `symbol`.
bool is_in_c_library(const std::string& symbol);
/// The same for its mathematical library, and for the C library, on which that depends.
bool is_in_c_or_math_library(const std::string& symbol);

} // namespace shakedown
