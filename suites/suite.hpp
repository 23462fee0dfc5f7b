#pragma once

#include "suites/test.hpp"

#include <span>

namespace shakedown {

/// A folder of tests. Only its TOML files have been read.
struct Suite {
  fs::path path, directory; ///< absolute; the same unless it is one file
  std::vector<Test> tests;  ///< sorted by id

  const Test* find(const std::string& id) const;
  /// The tests whose id is `pattern`, matches it as a glob, or lies in a folder of that name.
  std::vector<const Test*> matching(const std::string& pattern) const;
  /// "there is no test ...", with a suggestion.
  std::string unknown_test(const std::string& id) const;
};

constexpr std::size_t max_tests = 2'000'000;

/// `path` is a folder, or one source file. Throws `Error`, with the file and the line, for any mistake in it.
Suite load_suite(const fs::path& path);
/// The keys that a `suite.toml` may have.
std::vector<std::string> suite_keys();

/// `selected` and their strong prerequisites, in waves: each test comes in a later wave than its prerequisites.
/// Throws `Error` for a cycle, or a prerequisite that does not exist.
std::vector<std::vector<const Test*>> order_tests(const Suite& suite, std::span<const Test* const> selected);

} // namespace shakedown
