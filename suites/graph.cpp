#include "suites/graph.hpp"

#include <algorithm>
#include <cstdint>

namespace shakedown {

Levels find_levels(const std::vector<std::vector<std::size_t>>& edges) {
  Levels levels{std::vector<std::size_t>(edges.size())};
  std::vector<std::size_t> followed(edges.size()), path;
  enum class State : std::uint8_t { unseen, on_path, done };
  std::vector<State> states(edges.size());
  for (std::size_t start = 0; start < edges.size(); ++start)
    for (path = {start}; !path.empty() && states[start] != State::done;) {
      const std::size_t node = path.back();
      if (followed[node] == edges[node].size()) {
        states[node] = State::done;
        path.pop_back();
        continue;
      }
      states[node] = State::on_path;
      const std::size_t next = edges[node][followed[node]];
      if (states[next] == State::on_path) {
        levels.cycle.assign(std::ranges::find(path, next), path.end());
        levels.cycle.push_back(next);
        return levels;
      }
      if (states[next] == State::unseen) {
        path.push_back(next);
        continue;
      }
      levels.of[node] = std::max(levels.of[node], levels.of[next] + 1);
      ++followed[node];
    }
  return levels;
}

} // namespace shakedown
