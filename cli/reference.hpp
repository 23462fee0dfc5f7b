// The manual page and the shell's completion, from the same description as --help.

#pragma once

#include <string>

namespace CLI {
class App;
}

namespace shakedown {

/// In roff.
std::string manual_page(const CLI::App& app);
/// A script for Bash, which Zsh takes after `bashcompinit`.
std::string completion_script(const CLI::App& app);

} // namespace shakedown
