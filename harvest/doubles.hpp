#pragma once

#include "harvest/unit.hpp"
#include "support/files.hpp"

namespace shakedown::harvest {

/// Macros that send the code's calls to doubles, with no change to its text. Of a function that the code itself
/// defines, they set the definition aside under another name. `clashing` get the `own_prefix`.
std::string renaming_macros(const std::set<std::string>& external, const std::vector<Definition>& defined,
                            const std::set<std::string>& clashing);
/// The macros, and then the user's files.
std::string including(const std::string& macros, const std::vector<fs::path>& files);

/// The doubles that tests program, and the globals that belong to other files.
std::string doubles_for_tests(const Unit& unit);
/// The same for the copy, whose doubles take their values from the input.
std::string doubles_for_copy(const Unit& unit);

} // namespace shakedown::harvest
