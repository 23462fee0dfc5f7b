#include "engine/triage.hpp"

#include <SQLiteCpp/Exception.h>
#include <tbb/task_arena.h>

#include <format>
#include <set>

namespace shakedown {
namespace {

/// Once one pass has been guilty this often in a row, a failure that it cures is attributed to it with no bisection.
constexpr int common_streak = 3;
/// How far the parallel stages may run ahead of the merge.
constexpr std::size_t entries_per_thread = 32;

/// Returns the message of an error that concerns only the one failure. Any other stops triage.
std::optional<std::string> catch_failure_error(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Interrupted&) {
    throw;
  } catch (const EnvironmentChanged&) {
    throw;
  } catch (const SQLite::Exception&) {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  }
}

bool has_guilty_pass(const Failure& failure) { return is_miscompile(failure.verdict) && !has_own_judge(failure); }

} // namespace

Triage::Triage(Executor& executor, Store& store, Hooks hooks, bool only_written)
    : executor_(executor), store_(store), hooks_(std::move(hooks)), only_written_(only_written),
      deduplicator_(store, hooks_.log) {}

void Triage::run(const std::function<bool()>& is_allowed, WhenIdle when_idle) {
  std::unique_lock lock(mutex_);
  try {
    while (!is_aborted_) {
      Entry* entry = is_allowed() ? take_entry() : nullptr;
      if (entry == nullptr && (when_idle == WhenIdle::leave || busy_count_ == 0))
        return;
      if (entry == nullptr) {
        changed_.wait(lock);
        continue;
      }
      entry->is_busy = true;
      ++busy_count_;
      lock.unlock();
      process_entry(*entry);
      lock.lock();
      entry->is_busy = false;
      --busy_count_;
      confirm_buckets();
      const std::vector<Finding> new_findings = merge_entries();
      changed_.notify_all();
      lock.unlock();
      std::ranges::for_each(new_findings, hooks_.found);
      lock.lock();
    }
  } catch (...) {
    if (!lock.owns_lock())
      lock.lock();
    is_aborted_ = true;
    changed_.notify_all();
    throw;
  }
}

void Triage::load_entries() {
  const std::vector<CompilerConfig>& configs = executor_.configs();
  const auto thread_count = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  while (entries_.size() < entries_per_thread * thread_count) {
    const std::optional<std::int64_t> id = store_.find_waiting_failure(last_failure_id_);
    if (!id)
      return;
    last_failure_id_ = *id;
    const auto error = catch_failure_error([&] {
      Failure failure = store_.load_failure(*id);
      // It waits for a run that has its config; and a regression for a hunt, whose first config is the base.
      const auto config = std::ranges::find(configs, failure.config, &CompilerConfig::label);
      const bool is_hunted = configs.size() == 2 && config == configs.begin() + 1;
      if (config != configs.end() && (!only_written_ || !failure.test.empty()) &&
          (failure.verdict != Verdict::regression || is_hunted))
        entries_.push_back({.failure = std::move(failure), .config = &*config});
    });
    if (error)
      hooks_.log(std::format("triage of hit {} failed, so it waits for another run: {}", *id, *error));
  }
}

/// The admit stage. Prefers a reduction to a bucket, as the merge waits for that.
Triage::Entry* Triage::take_entry() {
  load_entries();
  // An earlier reduction may turn out to account for a later failure with its key, under any compiler.
  std::set<std::string> pending_keys;
  for (std::size_t index = 0; index < confirmed_count_; ++index) {
    Entry& entry = entries_[index];
    if (!entry.is_busy && (entry.error || !entry.bucket->cause || find_record(entry)))
      continue;
    const bool is_first =
        pending_keys.insert(make_key_prefix(entry.failure, *entry.config, {}, *entry.bucket->cause)).second;
    if (is_first && !entry.is_busy && !entry.result)
      return &entry;
  }
  for (Entry& entry : entries_)
    if (!entry.is_busy && !entry.bucket && !entry.error) {
      entry.assumed_pass = get_common_pass(entry);
      return &entry;
    }
  return nullptr;
}

void Triage::process_entry(Entry& entry) {
  const double start = hooks_.get_thread_seconds();
  // While it waits for its own parallel work, this thread must not take up a task that waits for this entry.
  tbb::this_task_arena::isolate([&] {
    entry.error = catch_failure_error([&] {
      if (entry.bucket)
        entry.result = executor_.examine(entry.failure, hooks_.out_of_time);
      else
        compute_bucket(entry);
    });
  });
  spent_seconds_ += hooks_.get_thread_seconds() - start;
  executor_.verify_environment();
}

void Triage::compute_bucket(Entry& entry) {
  const Failure& failure = entry.failure;
  Bucket bucket{.cause = failure.detail};
  if (has_guilty_pass(failure)) {
    entry.guilty_pass = executor_.guilty_pass(failure, entry.assumed_pass);
    if (entry.guilty_pass)
      bucket.cause = entry.guilty_pass->stem();
    else
      bucket.cause = failure.test.empty() ? std::optional<std::string>("unknown") : std::nullopt;
  }
  if (bucket.cause && needs_shape(failure, *bucket.cause))
    bucket.shape = executor_.shape(failure);
  entry.bucket = std::move(bucket);
}

Triage::Streak& Triage::get_streak(const Entry& entry) {
  return streaks_[{entry.config->compiler, entry.config->target->name}];
}

GuiltyPass Triage::get_common_pass(const Entry& entry) {
  const Streak& streak = get_streak(entry);
  const bool is_common = has_guilty_pass(entry.failure) && streak.count >= common_streak &&
                         entry.failure.position < streak.position + key_memory;
  return is_common ? streak.pass : GuiltyPass{};
}

/// Accepts buckets in order. One that assumed another common pass than the earlier failures now show is computed again.
void Triage::confirm_buckets() {
  for (; confirmed_count_ < entries_.size(); ++confirmed_count_) {
    Entry& entry = entries_[confirmed_count_];
    if (entry.is_busy || (!entry.bucket && !entry.error))
      return;
    if (entry.assumed_pass.name != get_common_pass(entry).name) {
      entry.bucket.reset();
      entry.error.reset();
      return;
    }
    if (entry.error || !entry.guilty_pass)
      continue;
    Streak& streak = get_streak(entry);
    const std::uint64_t position = entry.failure.position;
    if (entry.guilty_pass->name == streak.pass.name)
      streak = {.pass = *entry.guilty_pass, .count = streak.count + 1, .position = position};
    else if (streak.count < common_streak || position >= streak.position + key_memory)
      streak = {.pass = *entry.guilty_pass, .count = 1, .position = position};
  }
}

/// Exact for the oldest entry, and a guess for the others.
std::optional<KeyRecord> Triage::find_record(const Entry& entry) {
  std::optional<KeyRecord> record = deduplicator_.find_record(entry.failure, *entry.config, *entry.bucket);
  if (record && &entry == &entries_.front() && entry.bucket->shape && deduplicator_.is_sample_due(*record))
    record.reset();
  return record;
}

bool Triage::try_merge(Entry& entry, std::vector<Finding>& new_findings) {
  const Failure& failure = entry.failure;
  if (entry.bucket && !entry.bucket->cause) {
    store_.dismiss(failure, "the compiler is not shown to be at fault", false);
    return true;
  }
  if (const std::optional<KeyRecord> record = entry.bucket ? find_record(entry) : std::nullopt) {
    deduplicator_.add_duplicate(failure, *record);
    return true;
  }
  if (!entry.result && !entry.error)
    return false;
  if (!entry.error)
    entry.error = catch_failure_error([&] {
      if (auto finding = deduplicator_.add_reduced(failure, *entry.config, *entry.bucket, std::move(*entry.result)))
        new_findings.push_back(std::move(*finding));
    });
  if (entry.error) {
    executor_.verify_environment();
    hooks_.log(std::format("triage of hit {} failed, so it waits for another run: {}", failure.id, *entry.error));
  }
  return true;
}

std::vector<Finding> Triage::merge_entries() {
  std::vector<Finding> new_findings;
  for (; !is_aborted_ && confirmed_count_ > 0 && !entries_.front().is_busy && try_merge(entries_.front(), new_findings);
       --confirmed_count_)
    entries_.pop_front();
  return new_findings;
}

} // namespace shakedown
