#pragma once

#include "generators/random_source.hpp"
#include "program/case.hpp"

#include <map>
#include <set>

namespace shakedown {

/// A case before it has inputs. It is valid C, but may well have undefined behaviour.
struct CaseSkeleton {
  Program program;
  std::uint32_t entry = 0;
  bool single_input = false;                             ///< it has state that the harness cannot reset
  std::map<std::uint32_t, std::pair<int, int>> ranges{}; ///< globals whose inputs must lie within bounds
  std::set<std::uint32_t> preset{};                      ///< globals whose inputs stay near their declared values
  std::vector<u128> constants{};
  int max_repairs = 20;
};

/// Runs the sketch on drawn inputs. An input that goes wrong is dropped, and a place that goes wrong again and again is
/// repaired. Empty if too few inputs are left.
std::optional<Case> finish(CaseSkeleton skeleton, RandomSource& random_source);

} // namespace shakedown
