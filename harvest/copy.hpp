#pragma once

#include "harvest/unit.hpp"

namespace shakedown::harvest {

/// The whole semi-purified copy, to be linked with the search runtime, which knows `functions` by their order here.
std::string copy_of(const Unit& unit, const std::vector<const Definition*>& functions, const StubOptions& stub_options);

} // namespace shakedown::harvest
