// DejaGnu's directives are Tcl, so Tcl's own library reads them. Thread-safe.

#pragma once

#include "support/arguments.hpp"

#include <functional>
#include <map>

namespace shakedown {

/// The elements of a list. Throws `Error`.
std::vector<std::string> tcl_list(const std::string& text);
/// How often a regular expression matches in `text`, up to `most`. Throws `Error` for a bad one.
std::size_t count_matches(const std::string& pattern, const std::string& text, std::size_t most = 1);

/// An interpreter with no access to files or processes, and a limit on its time.
struct TclScript {
  std::string text;
  std::map<std::string, std::string> variables; ///< before the run, and after it
  /// Gives the result of any command that Tcl itself lacks. May throw `Error`.
  std::function<std::string(const std::vector<std::string>&)> command;

  /// Returns the script's result. Throws `Error`.
  std::string run();
};

} // namespace shakedown
