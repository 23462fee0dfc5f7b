#pragma once

// Makes every compiler preprocess and parse a file as the user's build does.

#include "harvest/subject.hpp"

namespace shakedown::harvest {

/// Selects the standard for `text`: the one in `flags`, or else the default of the host's compiler, or else one in
/// which the code is valid. GCC and Clang have different defaults.
Standard select_standard(ProcessRunner& process_runner, const Compilers& compilers, const Arguments& flags,
                         const std::string& text);

/// Adds to `source.flags` the effect of its `code_generation_flags` on the predefined macros that the code uses, such
/// as `__OPTIMIZE__` and `__AVX2__`. Those that the host's compiler rejects go to `source.ignored_flags`.
void preserve_predefined_macros(ProcessRunner& process_runner, const Compilers& compilers, Source& source,
                                const std::string& text);

} // namespace shakedown::harvest
