#pragma once

#include <map>
#include <string_view>

namespace shakedown {

/// The files of `generators/data/`, by name.
const std::map<std::string_view, std::string_view>& generator_files();

} // namespace shakedown
