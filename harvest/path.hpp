#pragma once

#include "harvest/trial.hpp"

#include <z3++.h>

namespace shakedown::harvest {

/// What must hold of the inputs for a run to go the way that it did.
struct Path {
  struct Step {
    z3::expr condition;
    /// Of a branch: the node that decided, and which way. 0 for what only keeps the run defined.
    std::uint32_t node = 0;
    bool way = false;
  };
  std::vector<Step> steps;                           ///< only those that depend on an input
  std::set<std::pair<std::uint32_t, bool>> ways;     ///< every branch taken
  std::vector<std::pair<sd_u64, z3::expr>> unknowns; ///< by the key of their slot
};

/// Runs the trial again on the model, as far as it keeps to integers, pointers, arrays and structs.
Path follow(z3::context& context, const Program& program, const Function& function, const Unit& unit,
            const SearchTrial& trial);

} // namespace shakedown::harvest
