#pragma once

#include <cstddef>
#include <vector>

namespace shakedown {

struct Levels {
  std::vector<std::size_t> of;      ///< for each node, the length of the longest path that starts there
  std::vector<std::size_t> cycle{}; ///< if there is one: its nodes, with the first again at the end
};

/// `edges` holds each node's successors.
Levels find_levels(const std::vector<std::vector<std::size_t>>& edges);

} // namespace shakedown
