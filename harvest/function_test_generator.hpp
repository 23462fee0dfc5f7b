#pragma once

#include "harvest/confirm.hpp"
#include "harvest/record.hpp"
#include "harvest/solver.hpp"

namespace shakedown::harvest {

/// How hard to look for one function's inputs.
struct SearchBudget {
  double seconds = 4;
  std::size_t strength = 2, extras = 16;
  std::uint64_t seed = 1;
};

/// One function on its way from a search to its record.
class FunctionTestGenerator {
public:
  /// `record` holds what earlier runs stored.
  FunctionTestGenerator(const Subject& subject, const Definition& function, Harvested& record)
      : subject_(subject), function_(function), record_(record) {}

  /// Replays the stored inputs, and searches for more. `solver` is asked for only if branches are left.
  void search(const Searcher& searcher, std::size_t number, const std::function<const Solver&()>& solver,
              const std::vector<Slots>& examples, const SearchBudget& budget);
  /// These are to be confirmed before `settle`.
  std::vector<Candidate>& candidates() { return candidates_; }
  /// Compares the stored cases, and keeps those of the new ones that add something.
  void settle(double shared_seconds);

private:
  std::set<unsigned> own_branches(const SearchTrial& trial) const;
  bool is_covered() const;
  bool is_sound(std::size_t trial) const;
  void settle_stored(std::set<unsigned>& covered);
  void add_new(std::set<unsigned>& covered);
  void describe(const std::set<unsigned>& covered);

  const Subject& subject_;
  const Definition& function_;
  Harvested& record_;
  Found found_;
  std::vector<Candidate> candidates_; ///< as `found_.trials`
};

/// "file:line", with no folder.
std::string place_of(const Site& site);

} // namespace shakedown::harvest
