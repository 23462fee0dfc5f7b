#include "suites/graph.hpp"
#include "suites/suite.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <format>

namespace shakedown {

std::vector<std::vector<const Test*>> order_tests(const Suite& suite, std::span<const Test* const> selected) {
  const auto index = [&](const Test* test) { return static_cast<std::size_t>(test - suite.tests.data()); };
  const auto for_each_prerequisite = [&](const Test& test, const auto& visit) {
    for (const Prerequisite& prerequisite : test.spec->prerequisites) {
      const Test* other = suite.find(prerequisite.id);
      if (other == nullptr)
        throw Error(prerequisite.where + ": " + suite.unknown_test(prerequisite.id));
      // A folder's prerequisite may lie in that folder.
      if (other != &test || !fs::path(prerequisite.where).filename().string().starts_with("suite."))
        visit(prerequisite, other);
    }
  };
  std::vector<bool> is_taken(suite.tests.size());
  for (std::vector<const Test*> open(selected.begin(), selected.end()); !open.empty();) {
    const Test* test = open.back();
    open.pop_back();
    if (is_taken[index(test)])
      continue;
    is_taken[index(test)] = true;
    for_each_prerequisite(*test, [&](const Prerequisite& prerequisite, const Test* other) {
      if (prerequisite.is_strong)
        open.push_back(other);
    });
  }
  std::vector<std::vector<std::size_t>> edges(suite.tests.size());
  for (const Test& test : suite.tests)
    for_each_prerequisite(test, [&](const Prerequisite&, const Test* other) {
      if (is_taken[index(&test)] && is_taken[index(other)])
        edges[index(&test)].push_back(index(other));
    });
  const Levels levels = find_levels(edges);
  std::vector<std::string> cycle;
  for (const std::size_t at : levels.cycle)
    cycle.push_back(suite.tests[at].id);
  if (!cycle.empty())
    throw Error(
        std::format("{}: the prerequisites form a cycle: {}",
                    std::ranges::find(suite.find(cycle[0])->spec->prerequisites, cycle[1], &Prerequisite::id)->where,
                    join(cycle, " -> ")));
  std::vector<std::vector<const Test*>> waves;
  for (const Test& test : suite.tests)
    if (const std::size_t level = levels.of[index(&test)]; is_taken[index(&test)]) {
      waves.resize(std::max(waves.size(), level + 1));
      waves[level].push_back(&test);
    }
  return waves;
}

} // namespace shakedown
