#pragma once

#include "suites/test.hpp"

namespace shakedown {

/// How GCC's test suite treats the files of one of its folders. Its `.exp` files say so, in more Tcl than we run.
struct GccDirectory {
  const char* pattern; ///< of the folder's path
  Stage stage;
  const char* flags;
  const char* default_options = ""; ///< which dg-options replaces
  enum class Files : std::uint8_t { tests, with_library, helpers } files = Files::tests;

  /// None if that file is no test.
  std::vector<std::string> sources(const fs::path& file) const;
};

/// Null for any other folder.
const GccDirectory* gcc_directory(const fs::path& directory);

} // namespace shakedown
