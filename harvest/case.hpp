#pragma once

#include "harvest/trial.hpp"

namespace shakedown::harvest {

/// One call of the original function, as lines of C.
struct Case {
  std::string id, input;
  std::vector<std::string> setup{};  ///< objects, globals and doubles, and then the call
  std::vector<std::string> checks{}; ///< what was observed
  bool needs_hardware = false;
  bool watches = false;     ///< it changes a volatile object between reads, which few targets can do
  bool is_alone = false;    ///< it changes a static local, so no case may follow it in its process
  bool uses_layout = false; ///< it has a size or an offset in bytes
};

/// Writes a trial of the copy as a test of the original.
Case invert(const Unit& unit, const Definition& function, const SearchTrial& trial);
/// Declares the volatile pointer that cases call through, so that a compiler cannot fold their inputs in.
std::string opaque_pointer(const Definition& function);

} // namespace shakedown::harvest
