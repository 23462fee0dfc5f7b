// The files that a job takes along, so that workers need no shared file system.

#pragma once

#include "findings/repro.hpp"

namespace shakedown {

constexpr std::uintmax_t max_parcel_bytes = 512 << 20;

/// By absolute path: these files, all that is not hidden in these folders, and whatever their sources include by a
/// relative name in quotes. Throws `Error` beyond `max_parcel_bytes`.
Files pack_files(const std::vector<std::string>& paths);
/// Where one of the coordinator's paths lies once it is unpacked under `root`. It is never outside.
fs::path unpacked_path(const fs::path& root, const std::string& path);
void unpack_files(const fs::path& root, const Files& files);

} // namespace shakedown
