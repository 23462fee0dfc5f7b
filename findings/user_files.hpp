#pragma once

#include "oracles/check.hpp"

namespace shakedown {

/// Source files that a user named.
struct UserFiles {
  std::vector<SourceFile> files{};     ///< under their base names
  std::vector<fs::path> directories{}; ///< where they came from, for their own headers
};

constexpr std::uintmax_t max_source_bytes = 64 << 20;

/// Throws `Error` for a file that is missing, too large, or shares its name with another. With `as_source`, also for
/// one that is not C or C++ text; and a byte order mark is dropped.
UserFiles load_user_files(const std::vector<std::string>& paths, bool as_source);

/// `config` with what it needs to find the headers of these files, which came from `directories`.
CompilerConfig with_headers_for(const CompilerConfig& config, const std::vector<SourceFile>& files,
                                const std::vector<fs::path>& directories = {});

/// Whether the name is that of a C or C++ file, and not of a header.
bool is_source_name(const fs::path& name);

} // namespace shakedown
