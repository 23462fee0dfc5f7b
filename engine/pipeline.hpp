#pragma once

#include "engine/time_limit.hpp"
#include "engine/triage.hpp"

#include <deque>

namespace shakedown {

/// What one run of a campaign has done so far.
struct RunStatus {
  std::uint64_t cases = 0, checks = 0, not_run = 0;
  std::uint64_t sized_cases = 0, body_bytes = 0, inputs = 0;
  std::size_t findings = 0, traits = 0; ///< open ones, and those that the guide has seen, over the whole campaign
  double seconds = 0, cpu_seconds = 0, triage_seconds = 0;
  std::optional<double> seconds_left{};
  bool interrupted = false;
  std::vector<std::string> untested_configs{}; ///< labels of those that got no case before the time limit
};

struct CampaignHooks {
  std::function<void(const std::string&)> log;
  std::function<void(const RunStatus&)> progress;
  std::function<void(const Finding&)> found;
  std::function<void()> on_started = [] {}; ///< start-up is over, and the first bundle is next
};

/// The next cases of one generator, under every config.
struct WorkUnit {
  std::string generator;
  std::uint64_t count;
  ScheduleHints hints{};
};

/// Decides what the pipeline does. `next` and `settle` are each called in the order of bundles, one call at a time.
class Scheduler {
public:
  virtual ~Scheduler() = default;
  /// `cursors` count every bundle so far, done or not.
  virtual std::optional<WorkUnit> next(const Cursors& cursors) = 0;
  /// May change the result before it is committed. `total` counts this bundle too.
  virtual Store::Extras settle(const WorkUnit& work_unit, std::uint64_t first_case, const Cursor& total,
                               WorkUnitResult& result) = 0;
  /// How many cases it has for this run, if that is known.
  virtual std::optional<std::uint64_t> size() const = 0;
  /// How many tasks for each thread may wait, done, for an earlier one.
  virtual std::size_t window() const { return 16; }
  /// How many bundles may be planned before the oldest of them is under way.
  virtual std::size_t max_ahead() const { return SIZE_MAX; }
};

/// Bundles are checked in parallel, committed in order, and their hits triaged meanwhile. The hooks are called from any
/// thread.
class Pipeline {
public:
  /// Starts the site, and tries the open findings of each compiler that has changed since the last run.
  Pipeline(Executor& executor, Store& store, const Settings& settings, std::uint64_t seed, const CampaignHooks& hooks);

  /// Leaves all hits to `finish`.
  void defer_triage(bool is_deferred) { is_triage_deferred_ = is_deferred; }
  /// Until the plan has no more, or the time is up. Returns false if the user has interrupted it.
  bool run(Scheduler& plan);
  /// Goes on with the hits that wait: for as long as the limits allow, or if `is_brief`, within triage's share.
  RunStatus finish(bool is_brief = false);
  /// After `run` or `finish` has thrown `EnvironmentChanged`: waits until the site works again, and goes back to the
  /// last bundle that was committed. The next `run` needs a new plan. Throws `Error` if the site does not recover.
  void recover(const EnvironmentChanged& cause);

private:
  /// Where a bundle leaves the campaign.
  struct Checkpoint {
    WorkUnit work_unit;
    Cursor cursor, total;
    bool is_truncated = false; ///< the time limit has dropped some of its tasks
  };
  /// One task of a bundle.
  struct Part {
    Task task{};
    std::optional<Checkpoint> completes{}; ///< for a bundle's last part
    WorkUnitResult result{};
  };

  void begin();
  void retry_findings();
  /// Runs `work`. A disturbance may show as any error, so it takes that error's place.
  void guarded(const std::function<void()>& work);
  double cpu_seconds() const { return ProcessRunner::total_cpu_seconds() + executor_.remote_cpu_seconds(); }
  bool is_past(Deadline deadline) const { return is_past_deadline(deadline, settings_, cpu_seconds()); }
  bool is_triage_timed_by_clock() const;
  double get_triage_seconds() const;
  bool may_triage() const;
  bool plan_work_unit(Scheduler& plan);
  std::optional<Part> next_part(Scheduler& plan);
  /// Drops the planned tasks. Returns the part that ends the bundle under way, if one is.
  std::optional<Part> truncate_work_unit();
  void commit(Scheduler& plan, WorkUnitResult result, const Checkpoint& next);
  void update_status();

  Executor& executor_;
  Store& store_;
  const Settings& settings_;
  const CampaignHooks& hooks_;
  Cursors cursors_;
  std::uint64_t first_case_;
  std::optional<std::uint64_t> size_;
  double start_;
  std::deque<Part> planned_;
  std::size_t planned_work_units_ = 0;
  bool is_work_unit_open_ = false; ///< some of its tasks have started, and some have not
  bool has_started_task_ = false, is_out_of_time_ = false;
  std::optional<Triage> triage_;
  bool is_triage_deferred_ = false;
  double earlier_triage_seconds_ = 0; ///< before the last `recover`
  RunStatus status_, sampled_;
  std::set<std::string> warned_, tested_configs_;
};

/// The campaign's seed. A new campaign takes that of the settings, or draws one. Throws `Error` if they disagree.
std::uint64_t settle_seed(Store& store, const Settings& settings);

} // namespace shakedown
