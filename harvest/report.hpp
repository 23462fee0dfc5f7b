#pragma once

#include "harvest/record.hpp"

namespace shakedown::harvest {

struct Totals {
  std::size_t functions = 0, tested = 0, cases = 0, faults = 0;
  std::size_t branches = 0, covered = 0; ///< of the functions that have tests
  std::size_t undecided = 0, refuted = 0;
  double median_seconds = 0;
};
Totals totals(const Records& records);

/// "12 of 16 branches (75%)".
std::string coverage(std::size_t covered, std::size_t branches);
/// The checks that differ, as lines that start with - or +.
std::vector<std::string> difference(const Harvested& function, const Change& change);
/// Markdown: coverage, changes, faults, and what could not be handled.
std::string report(const Records& records);

} // namespace shakedown::harvest
