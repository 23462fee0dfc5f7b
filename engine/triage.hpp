#pragma once

#include "engine/deduplicator.hpp"

#include <condition_variable>
#include <deque>

namespace shakedown {

/// Turns the store's waiting failures into findings, on any number of threads.
///
/// Each failure goes through four stages: *bucket* (parallel), *admit* (serial), *reduce* (parallel) and *merge*
/// (serial, oldest first). The parallel stages are pure, and run ahead on a guess of what the serial ones will ask.
/// Only a result that the serial order would have computed is used, so a seed gives the same findings at any number of
/// jobs.
class Triage {
public:
  struct Hooks {
    std::function<void(const std::string&)> log;
    std::function<void(const Finding&)> found;
    std::function<bool()> out_of_time;          ///< cuts a reduction short
    std::function<double()> get_thread_seconds; ///< the clock that `get_spent_seconds` reads
  };
  enum class WhenIdle : std::uint8_t {
    leave, ///< the thread has other work; the threads that are busy go on with what their results allow
    wait,  ///< until no thread is busy
  };

  /// With `only_written`, the failures of generators are left for a campaign that has their runtimes.
  Triage(Executor& executor, Store& store, Hooks hooks, bool only_written);

  /// Works on waiting failures for as long as `is_allowed` holds. One whose triage throws stays waiting, for the next
  /// run. Thread-safe.
  void run(const std::function<bool()>& is_allowed, WhenIdle when_idle);

  /// Failures that could not be confirmed, though they should have been.
  std::uint64_t get_error_count() const { return deduplicator_.get_error_count(); }
  std::size_t get_open_count() const { return deduplicator_.get_open_count(); }
  /// Over all threads.
  double get_spent_seconds() const { return spent_seconds_; }

private:
  /// A failure between the store and the merge.
  struct Entry {
    Failure failure;
    const CompilerConfig* config;
    bool is_busy = false;      ///< a thread owns the members below
    GuiltyPass assumed_pass{}; ///< the common pass that the bucket stage was given
    std::optional<GuiltyPass> guilty_pass{};
    std::optional<Bucket> bucket{};
    std::optional<TriageResult> result{};
    std::optional<std::string> error{};
  };
  /// How often in a row one pass has been guilty.
  struct Streak {
    GuiltyPass pass;
    int count = 0;
    std::uint64_t position = 0;
  };

  void load_entries();
  Entry* take_entry();
  void process_entry(Entry& entry);
  void compute_bucket(Entry& entry);
  Streak& get_streak(const Entry& entry);
  GuiltyPass get_common_pass(const Entry& entry);
  void confirm_buckets();
  std::optional<KeyRecord> find_record(const Entry& entry);
  std::vector<Finding> merge_entries();
  bool try_merge(Entry& entry, std::vector<Finding>& new_findings);

  Executor& executor_;
  Store& store_;
  Hooks hooks_;
  bool only_written_;
  std::atomic<double> spent_seconds_{0};

  std::mutex mutex_; ///< for what follows
  std::condition_variable changed_;
  Deduplicator deduplicator_;
  std::deque<Entry> entries_;       ///< oldest first
  std::size_t confirmed_count_ = 0; ///< of the first entries, whose buckets are final
  std::size_t busy_count_ = 0;
  bool is_aborted_ = false;
  std::int64_t last_failure_id_ = 0;
  std::map<std::pair<Arguments, std::string>, Streak> streaks_; ///< by compiler and target
};

} // namespace shakedown
