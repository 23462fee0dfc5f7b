#pragma once

#include "harvest/sources.hpp"

namespace shakedown::harvest {

/// Sorts a compiler's `arguments` into the flag lists of `source`. It expands response files, `-Wp,`, `-Xpreprocessor`
/// and `-Xclang`, and resolves relative paths against `directory`. Throws `Error` for an unreadable response file.
void add_compiler_arguments(Source& source, const Arguments& arguments, const fs::path& directory);

/// The option at the start of `flag` if its value is a path, or else an empty string.
std::string get_path_option(const std::string& flag);

} // namespace shakedown::harvest
