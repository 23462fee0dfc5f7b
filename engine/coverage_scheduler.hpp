#pragma once

#include "storage/store.hpp"

#include <condition_variable>
#include <deque>
#include <set>
#include <unordered_set>

namespace shakedown {

/// Steers a campaign toward what makes compilers do things that they have not done in it before.
///
/// A case that showed a new trait is kept as its tape, and libFuzzer mutates those. Generators and configs get bundles
/// by how many new traits they have lately shown. A case that fails is not kept, and its parent is retired.
///
/// A bundle is planned from what was learned up to a fixed number of bundles before it, so the campaign is the same at
/// any number of jobs.
class CoverageScheduler {
public:
  static constexpr std::uint64_t lag = 16; ///< in bundles

  CoverageScheduler(ProcessRunner& process_runner, Store& store, const std::vector<CompilerConfig>& configs,
                    std::uint64_t seed);

  /// For one thread at a time, in the order of bundles. Waits until enough has been learned.
  std::size_t choose_generator(std::uint64_t work_unit, const std::vector<std::string>& generators);
  ScheduleHints advise(std::uint64_t work_unit, bool takes_tapes);
  /// For one thread at a time, in the order of bundles. Returns the lesson as the store keeps it.
  std::string learn(std::uint64_t work_unit, const std::string& generator, std::uint64_t first_case,
                    const std::vector<Observation>& observations);
  std::size_t traits() const { return seen_.size(); }

private:
  struct CoverageUpdate;
  void take(const std::string& stored);
  /// New traits in a bundle, lately, by generator or config. Unknown ones look good.
  double yield(const std::string& name) const;

  ProcessRunner& process_runner_;
  const std::vector<CompilerConfig>& configs_;
  std::uint64_t seed_;
  std::unordered_set<std::uint64_t> seen_;
  std::deque<std::string> tapes_;
  std::map<std::string, double> yields_;

  std::mutex mutex_; ///< for what follows
  std::condition_variable learned_;
  std::uint64_t learned_bundles_;
  std::map<std::uint64_t, std::string> pending_;              ///< lessons that are too recent to act on
  std::map<std::uint64_t, std::vector<std::string>> parents_; ///< of each unfinished bundle's tapes
};

} // namespace shakedown
