#pragma once

#include "support/arguments.hpp"
#include "support/files.hpp"

namespace shakedown::harvest {

/// One of the user's C files, with the flags that decide what it means. Every path is absolute, except that of an
/// `-include` or `-imacros` which the compiler has to search for.
struct Source {
  fs::path path;
  Arguments flags{};
  /// Groups such as {"-O2"} and {"-mavx2"}, which matter only through the macros that they predefine.
  std::vector<Arguments> code_generation_flags{};
  Arguments ignored_flags{}; ///< those that may affect preprocessing, but cannot be applied on the host
};

/// Each of `names` is a C file, a compile_commands.json, or a folder that holds one. `flags` are added to each file's
/// own. Throws `Error`.
std::vector<Source> load_sources(const std::vector<std::string>& names, const Arguments& flags);

/// The flags as one line for a suite's file, with each absolute path given from `{suite}`.
std::string portable_flags(const Arguments& flags, const fs::path& suite);

} // namespace shakedown::harvest
