#pragma once

#include "harvest/case.hpp"
#include "harvest/search.hpp"

namespace shakedown::harvest {

/// A case that the copy suggests, and what the original makes of it.
struct Candidate {
  const Definition* function;
  Case test;
  std::string objection{}; ///< empty if the original agrees with the copy
  bool is_fault = false;   ///< a sanitizer found undefined behaviour in the original
};

/// The check of neutrality. Runs each candidate on the original code, built by the host's compiler and by Clang with
/// each sanitizer, and fills in the objections. Returns the CPU seconds that this took.
double confirm(const SearchRuntime& search_runtime, const Subject& subject, const std::vector<Candidate*>& candidates);

} // namespace shakedown::harvest
