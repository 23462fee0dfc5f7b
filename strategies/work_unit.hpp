#pragma once

#include "findings/failure.hpp"
#include "oracles/feedback.hpp"
#include "suites/result.hpp"

#include <set>

namespace shakedown {

struct SuiteResult : TestResult {
  std::string suite;
};

struct CheckCounts {
  std::uint64_t checks = 0, not_run = 0;
  std::string cause{}; ///< of the latest `not_run`
};

/// What one check showed of its case.
struct Observation {
  std::uint64_t case_number;
  std::string config;
  Traits traits;
  std::string tape; ///< that repeats the case, if its generator takes tapes
  bool failed;
};

/// One written test under one config.
struct Assignment {
  std::string suite, test, config;
};

/// How one bundle departs from the plain campaign.
struct ScheduleHints {
  std::vector<std::string> tapes{}; ///< for its first cases
  std::set<std::string> resting{};  ///< configs that skip it, by label
  std::vector<Assignment> tests{};  ///< all that a bundle of written tests does
};

} // namespace shakedown
