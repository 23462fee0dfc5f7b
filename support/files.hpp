#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace shakedown {

namespace fs = std::filesystem;

/// Stops a command; `cli/` prints it as the one message, and exits with 2.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// These throw `Error`, naming the file and the cause.
std::string read_file(const fs::path& path);
/// Without a byte order mark, and with each CRLF as LF.
std::string read_text(const fs::path& path);
void write_file(const fs::path& path, std::string_view bytes);
/// Whatever happens meanwhile, `path` holds either its old contents or all of the new.
void replace_file(const fs::path& path, std::string_view bytes, bool executable = false);

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);
/// The sizes and times of these files, or programs on PATH, as text that changes when one of them does.
std::string stamp_of(const std::vector<std::string>& names);

/// The program that `name` runs: by PATH, unless it has a slash.
std::optional<fs::path> find_program(const std::string& name);

} // namespace shakedown
