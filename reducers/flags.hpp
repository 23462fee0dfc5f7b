#pragma once

#include "reducers/fault.hpp"

namespace shakedown {

/// Drops every flag that the fault does not need, and lowers -O as far as it goes. Flags that change the language stay,
/// as the right answer depends on them; search paths stay if the program includes anything.
void reduce_flags(Checker& checker, Fault& fault);

} // namespace shakedown
