#pragma once

#include "support/arguments.hpp"
#include "support/files.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

namespace shakedown {

/// A table of a TOML file that users write. Every mistake is an `Error` that names the file and the line.
class TomlTable {
public:
  /// Any key other than `keys` is a mistake.
  static TomlTable parse(std::string_view text, const std::string& file, const std::vector<std::string>& keys);

  std::optional<TomlTable> table(std::string_view key, const std::vector<std::string>& keys) const;
  std::vector<TomlTable> tables(std::string_view key, const std::vector<std::string>& keys) const;
  std::optional<std::string> string(std::string_view key) const;
  std::string required_string(std::string_view key) const;
  /// A list of strings; a single string is a list of one.
  std::vector<std::string> strings(std::string_view key) const;
  /// A string, split as a command line.
  Arguments words(std::string_view key) const;
  std::optional<std::uint64_t> number(std::string_view key) const;
  std::optional<bool> boolean(std::string_view key) const;

  bool has(std::string_view key) const;
  /// The line on which the table starts.
  std::size_t line() const;
  /// The keys that are set.
  std::vector<std::string> keys() const;
  /// A list of strings and numbers, each as text; a single one is a list of one.
  std::vector<std::string> scalars(std::string_view key) const;
  /// A table with any keys, whose values are strings.
  std::map<std::string, std::string> dictionary(std::string_view key) const;

  /// In seconds.
  std::optional<double> duration(std::string_view key) const;

  /// Calls `read` on a key's string, and names the key's line in any error.
  template <class Read>
  auto located(std::string_view key, const std::string& text, const Read& read) const {
    try {
      return read(text);
    } catch (const Error& error) {
      fail(key, error.what());
    }
  }
  /// "file:line" of the key, or of the table if it lacks the key.
  std::string where(std::string_view key) const;
  [[noreturn]] void fail(std::string_view key, const std::string& message) const;

private:
  struct Source;
  TomlTable(std::shared_ptr<const Source> source, const std::vector<std::string>& keys);
  template <class T>
  std::optional<T> value(std::string_view key, const char* expected) const;

  std::shared_ptr<const Source> source_;
};

} // namespace shakedown
