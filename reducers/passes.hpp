#pragma once

#include "reducers/search.hpp"

namespace shakedown {

/// Passes on the program model, in the order to run them; the first removes unused definitions. They need
/// `Candidate::program`, and do more with a profile.
std::span<const Pass> model_passes();
/// Passes on text. Without `is_c`, only those that suit any language.
std::span<const Pass> text_passes(bool is_c);

/// An analysed program as a draft of one file.
Candidate make_candidate(Program program, const std::string& file_name);

} // namespace shakedown
