#pragma once

#include "suites/dejagnu/selectors.hpp"
#include "suites/test.hpp"

namespace shakedown {

/// What a test's `dg-` directives, its `.x` file and its folder ask for under one config.
struct Directives {
  /// A message that the compiler must give, or for "bogus" must not.
  struct Message {
    std::string kind; ///< error, warning, message or bogus
    std::string pattern;
    long line; ///< 0 for any
  };
  /// Text that must be found in the assembly or in a dump so many times.
  struct Scan {
    std::string file; ///< a glob
    std::string pattern;
    std::size_t least, most;
  };

  std::optional<Stage> stage;
  Arguments flags, sources;
  std::string skip;
  bool is_expected_to_fail = false, should_fail = false;
  std::string output; ///< a regular expression
  double time_factor = 1;
  std::vector<Message> messages;
  std::vector<Scan> scans;

  bool expects_error() const;
  /// What is wrong with the compiler's messages and with the files that it wrote in `directory`, or nothing.
  std::string complaint(const CompilerConfig& config, const std::string& errors, const fs::path& directory) const;
};

/// `text` is that of `source`. Whatever is not understood sets `skip`.
Directives read_directives(const fs::path& source, const std::string& text, Selectors& selectors);

} // namespace shakedown
