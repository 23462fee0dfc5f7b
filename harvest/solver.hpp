#pragma once

#include "harvest/subject.hpp"
#include "harvest/trial.hpp"

namespace shakedown::harvest {

/// Finds inputs for branches that no trial takes. It follows each trial's path through the program model with the
/// inputs as unknowns, negates a condition, and asks Z3. Thread-safe.
class Solver {
public:
  Solver(const Subject& subject, const std::vector<const Definition*>& functions);

  /// Inputs, as `SearchTrial::input`, that should take a new way. None if the model cannot hold the function. Gives up
  /// after about `seconds` of CPU time, and adds what it used to `spent`.
  std::vector<std::string> solve(const Definition& function, const std::vector<SearchTrial>& trials, double seconds,
                                 double& spent) const;

private:
  const Unit& unit_;
  std::optional<Program> program_;
};

} // namespace shakedown::harvest
