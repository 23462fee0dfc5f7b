#pragma once

#include "oracles/check.hpp"

namespace shakedown {

enum class Status : std::uint8_t {
  passed,
  failed,
  flaky, ///< it failed, and passed too
  known_failure,
  unexpected_pass,
  skipped,
  not_run,
};
constexpr std::size_t status_count = 7;

std::string_view status_name(Status status);
Status parse_status(std::string_view name);
/// It is a reason to exit 1.
constexpr bool is_bad(Status status) {
  return status == Status::failed || status == Status::flaky || status == Status::unexpected_pass;
}

/// A failure that may be the compiler's fault, as a program that needs no other file.
struct Suspect {
  Verdict verdict;
  std::string detail;
  std::vector<SourceFile> files;
  Arguments flags; ///< all of them
  Arguments arguments;
  std::string input;
  int expected_status;
};

/// One test under one config, on all its inputs.
struct TestResult {
  std::string test, config;
  Status status = Status::passed;
  std::string detail{}; ///< one line
  std::string input{};  ///< the one that failed, as NAME=VALUE words for a shell
  std::string log{};    ///< the command and what it printed, if it went wrong
  double seconds = 0;
  bool is_cached = false;
  /// For a test that must agree across configs: the hash and the start of what it did on each input.
  std::vector<std::pair<std::uint64_t, std::string>> observed{};
  std::optional<Suspect> suspect{};
};

} // namespace shakedown
