#pragma once

#include "support/process_runner.hpp"

namespace shakedown {

struct Bisection {
  std::optional<std::size_t> last_good, first_bad; ///< positions in the list
  std::vector<std::string> untestable{};           ///< the compilers between those two
};

/// Runs a repro folder's script with compilers from the list, oldest first, as `CC`. Tells `log` of each try.
/// Throws `Error` if the folder has no script.
Bisection bisect_compilers(ProcessRunner& process_runner, const fs::path& repro,
                           const std::vector<std::string>& compilers,
                           const std::function<void(const std::string&)>& log);

} // namespace shakedown
