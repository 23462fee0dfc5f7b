#include "engine/coverage_scheduler.hpp"

#include "generators/random_source.hpp"
#include "generators/tapes.hpp"

#include <nlohmann/json.hpp>
#include <tbb/task_group.h>

namespace shakedown {
namespace {

constexpr std::size_t max_tapes = 2000, mutants = 60;
constexpr double least_share = 0.3; ///< of the bundles that the best generator or config gets

using Bytes = std::vector<std::uint8_t>;

} // namespace

struct CoverageScheduler::CoverageUpdate {
  Traits traits;
  std::vector<Bytes> kept, retired;
  std::map<std::string, std::uint64_t> yields;

  NLOHMANN_DEFINE_TYPE_INTRUSIVE(CoverageUpdate, traits, kept, retired, yields)
};

CoverageScheduler::CoverageScheduler(ProcessRunner& process_runner, Store& store,
                                     const std::vector<CompilerConfig>& configs, std::uint64_t seed)
    : process_runner_(process_runner), configs_(configs), seed_(seed),
      learned_bundles_(total(store.cursors()).bundles) {
  store.for_each_lesson([&](std::uint64_t work_unit, const std::string& stored) {
    const Traits traits = nlohmann::json::from_cbor(stored).at("traits");
    seen_.insert(traits.begin(), traits.end());
    work_unit + lag < learned_bundles_ ? take(stored) : void(pending_[work_unit] = stored);
  });
}

void CoverageScheduler::take(const std::string& stored) {
  const CoverageUpdate lesson = nlohmann::json::from_cbor(stored);
  for (const Bytes& tape : lesson.retired)
    std::erase(tapes_, std::string(tape.begin(), tape.end()));
  for (const Bytes& tape : lesson.kept)
    tapes_.emplace_back(tape.begin(), tape.end());
  while (tapes_.size() > max_tapes)
    tapes_.pop_front();
  for (const auto& [name, count] : lesson.yields) {
    double& average = yields_.try_emplace(name, count).first->second;
    average += (static_cast<double>(count) - average) / 8;
  }
}

double CoverageScheduler::yield(const std::string& name) const {
  return yields_.contains(name) ? yields_.at(name) + 0.1 : 1e9;
}

std::size_t CoverageScheduler::choose_generator(std::uint64_t work_unit, const std::vector<std::string>& generators) {
  std::unique_lock lock(mutex_);
  while (learned_bundles_ + lag < work_unit && !tbb::is_current_task_group_canceling())
    learned_.wait_for(lock, std::chrono::milliseconds(50));
  for (; !pending_.empty() && pending_.begin()->first + lag < work_unit; pending_.erase(pending_.begin()))
    take(pending_.begin()->second);
  double best = 0;
  for (const std::string& generator : generators)
    best = std::max(best, yield(generator));
  for (RandomSource random_source(seed_ + 1, work_unit);;)
    if (const std::size_t at = random_source.below(generators.size());
        random_source.percent(static_cast<unsigned>(100 * std::max(yield(generators[at]) / best, least_share))))
      return at;
}

ScheduleHints CoverageScheduler::advise(std::uint64_t work_unit, bool takes_tapes) {
  ScheduleHints hints;
  RandomSource random_source(seed_ + 2, work_unit);
  for (const CompilerConfig& config : configs_) {
    // Each family reports in its own way, so only like is compared with like.
    double best = 0;
    for (const CompilerConfig& other : configs_)
      if (other.family == config.family)
        best = std::max(best, yield(other.label()));
    if (!random_source.percent(static_cast<unsigned>(100 * std::max(2 * yield(config.label()) / best, least_share))))
      hints.resting.insert(config.label());
  }
  std::vector<std::string> parents;
  while (takes_tapes && !tapes_.empty() && parents.size() < mutants)
    parents.push_back(random_source.pick(tapes_));
  if (!parents.empty())
    hints.tapes = mutate_tapes(process_runner_, parents, random_source.bytes(8));
  const std::scoped_lock lock(mutex_);
  parents_[work_unit] = std::move(parents);
  return hints;
}

std::string CoverageScheduler::learn(std::uint64_t work_unit, const std::string& generator, std::uint64_t first_case,
                                     const std::vector<Observation>& observations) {
  const std::scoped_lock lock(mutex_);
  const std::vector<std::string> parents = std::move(parents_.extract(work_unit).mapped());
  CoverageUpdate lesson{.yields = {{generator, 0}}};
  std::set<std::uint64_t> done; // cases that failed, or are kept already
  for (const Observation& seen : observations)
    if (const std::uint64_t at = seen.case_number - first_case;
        seen.failed && done.insert(seen.case_number).second && at < parents.size())
      lesson.retired.emplace_back(parents[at].begin(), parents[at].end());
  for (const Observation& seen : observations) {
    const std::size_t before = lesson.traits.size();
    std::ranges::copy_if(seen.traits, std::back_inserter(lesson.traits),
                         [&](std::uint64_t trait) { return seen_.insert(trait).second; });
    const std::size_t fresh = lesson.traits.size() - before;
    lesson.yields[seen.config] += fresh;
    lesson.yields[generator] += fresh;
    if (fresh > 0 && !seen.tape.empty() && done.insert(seen.case_number).second)
      lesson.kept.emplace_back(seen.tape.begin(), seen.tape.end());
  }
  std::string stored;
  nlohmann::json::to_cbor(lesson, stored);
  learned_bundles_ = work_unit + 1;
  learned_.notify_all();
  return pending_[work_unit] = stored;
}

} // namespace shakedown
