#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace shakedown {

/// `name` as a single path component, with `_` for each character that prevents that. A leading `@` is replaced too,
/// since a compiler would read the name as a response file.
inline std::string sanitize_file_name(std::string_view name) {
  std::string sanitized(name);
  std::ranges::replace_if(sanitized, [](char byte) { return byte == '/' || byte == '\0'; }, '_');
  if (sanitized.empty() || sanitized == "." || sanitized == ".." || sanitized.starts_with('@'))
    sanitized.replace(0, 1, "_");
  return sanitized;
}

/// Whether `directory / name` is a file directly inside `directory`.
inline bool is_plain_file_name(std::string_view name) { return sanitize_file_name(name) == name; }

} // namespace shakedown
