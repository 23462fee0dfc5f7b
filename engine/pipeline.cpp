#include "engine/pipeline.hpp"

#include "findings/repro.hpp"
#include "toolchain/identity.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <format>
#include <malloc.h>
#include <random>
#include <utility>

namespace shakedown {
namespace {

constexpr double sample_seconds = 5;
/// Triage may take this much, and a share of the campaign's CPU time beyond it, so that common faults cannot eat the
/// night.
constexpr double free_triage_seconds = 30, triage_share = 0.25;

/// A replaced compiler or a full disk must not cost the rest of the night.
constexpr double max_pause_seconds = 1800;

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

} // namespace

std::uint64_t settle_seed(Store& store, const Settings& settings) {
  if (const auto stored = store.setting("seed")) {
    if (settings.seed && std::to_string(*settings.seed) != *stored)
      throw Error(std::format(
          "the campaign in {} has the seed {}; leave out --seed to go on with it, or choose another folder with --out",
          store.directory().string(), *stored));
    return std::stoull(*stored);
  }
  const std::uint64_t seed = settings.seed.value_or(std::random_device()());
  store.set_setting("seed", std::to_string(seed));
  return seed;
}

Pipeline::Pipeline(Executor& executor, Store& store, const Settings& settings, std::uint64_t seed,
                   const CampaignHooks& hooks)
    : executor_(executor), store_(store), settings_(settings), hooks_(hooks), first_case_(total(store.cursors()).cases),
      start_(now()) {
  for (const CompilerConfig& config : executor.configs())
    hooks.log("  " + config.label());
  executor.start(seed);
  begin();
}

void Pipeline::begin() {
  cursors_ = store_.cursors();
  planned_.clear();
  planned_work_units_ = 0;
  is_work_unit_open_ = has_started_task_ = is_out_of_time_ = false;
  retry_findings();
  status_.not_run += triage_ ? triage_->get_error_count() : 0;
  earlier_triage_seconds_ += triage_ ? triage_->get_spent_seconds() : 0;
  triage_.emplace(executor_, store_,
                  Triage::Hooks{hooks_.log, hooks_.found, [this] { return is_past(Deadline::reduction); },
                                is_triage_timed_by_clock() ? now : ProcessRunner::get_thread_cpu_seconds},
                  !settings_.suites.suites.empty());
}

void Pipeline::recover(const EnvironmentChanged& cause) {
  hooks_.log(std::format("{}; waiting for up to {} until the configs work again", cause.what(),
                         format_duration(max_pause_seconds)));
  for (const double deadline = now() + max_pause_seconds;;)
    try {
      executor_.renew();
      begin();
      return hooks_.log("going on");
    } catch (const std::runtime_error&) {
      if (now() > deadline || is_past(Deadline::triage))
        throw;
    }
}

void Pipeline::guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const Interrupted&) {
    status_.interrupted = true;
  } catch (const std::runtime_error&) {
    executor_.verify_environment();
    throw;
  }
}

void Pipeline::retry_findings() {
  const std::vector<Finding> findings = store_.findings();
  std::map<std::string, std::string> identities;
  for (const CompilerConfig& config : executor_.configs()) {
    const auto [identity, added] = identities.try_emplace(std::format(
        "compiler {} {}", config.target->name, join_words(config.compiler + get_tool_selection_flags(config.flags))));
    if (!added)
      continue;
    identity->second = config.version + " " + executor_.compiler_hash(config);
    if (store_.setting(identity->first).value_or(identity->second) != identity->second) {
      store_.set_setting(replacement_key(config), std::to_string(total(cursors_).cases));
      hooks_.log(std::format("{} has changed; trying its findings again", join_words(config.compiler)));
      for (const Finding& finding : findings)
        if (!finding.fixed && finding.is_of(config) && executor_.is_fixed(finding, config)) {
          store_.mark_fixed(finding.id);
          hooks_.log(std::format("fixed: {}: {}", finding.id, finding.signature));
        }
    }
    store_.set_setting(identity->first, identity->second);
  }
  for (const Finding& finding : findings)
    if (!fs::exists(store_.get_repro_directory(finding)))
      write_directory(store_.get_repro_directory(finding), finding.files);
}

bool Pipeline::run(Scheduler& plan) {
  hooks_.on_started();
  size_ = size_ ? size_ : plan.size();
  const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  // The parts under way, as a ring. oneTBB gets only pointers, since it leaks what it has queued when a stage throws.
  // A hunt finds hits faster than it can reduce them, so it goes one bundle at a time and reduces in parallel.
  std::vector<std::unique_ptr<Part>> parts(
      !settings_.hunt.empty() ? 1 : plan.window() * std::max(threads, executor_.lookahead()));
  std::size_t taken = 0, stored = 0;
  using enum tbb::filter_mode;
  const auto take = tbb::make_filter<void, Part*>(serial_in_order, [&](tbb::flow_control& flow) -> Part* {
    std::optional<Part> part = next_part(plan);
    if (part)
      return (parts[taken++ % parts.size()] = std::make_unique<Part>(std::move(*part))).get();
    flow.stop();
    return nullptr;
  });
  const auto check = tbb::make_filter<Part*, Part*>(parallel, [](Part* part) {
    part->result = std::exchange(part->task, {})();
    return part;
  });
  WorkUnitResult gathered;
  const auto store = tbb::make_filter<Part*, bool>(serial_in_order, [&](Part*) {
    const std::unique_ptr<Part> part = std::move(parts[stored++ % parts.size()]);
    gathered.add(std::move(part->result));
    if (part->completes)
      commit(plan, std::exchange(gathered, {}), *part->completes);
    return part->completes.has_value();
  });
  const auto triage = tbb::make_filter<bool, void>(parallel, [&](bool committed) {
    if (committed && !is_triage_deferred_)
      triage_->run([&] { return may_triage() && !is_past(Deadline::planning); }, Triage::WhenIdle::leave);
  });
  guarded([&] { tbb::parallel_pipeline(parts.size(), take & check & store & triage); });
  return !status_.interrupted;
}

RunStatus Pipeline::finish(bool is_brief) {
  guarded([&] {
    const auto is_allowed = [&] {
      return !status_.interrupted && !is_past(Deadline::triage) && (!is_brief || may_triage());
    };
    // A hunt's reductions use every thread themselves.
    const int thread_count = settings_.hunt.empty() ? tbb::this_task_arena::max_concurrency() : 1;
    tbb::parallel_for(0, thread_count, [&](int /*index*/) { triage_->run(is_allowed, Triage::WhenIdle::wait); });
  });
  update_status();
  store_.add_progress(0, 0);
  status_.not_run += triage_->get_error_count();
  for (const CompilerConfig& config : executor_.configs())
    if (is_out_of_time_ && !tested_configs_.contains(config.label()) && settings_.hunt.empty())
      status_.untested_configs.push_back(config.label());
  return status_;
}

/// Waiting for a board or for a worker takes none of this machine's CPU time.
bool Pipeline::is_triage_timed_by_clock() const { return !settings_.farm.url.empty() || !settings_.devices.empty(); }

double Pipeline::get_triage_seconds() const { return earlier_triage_seconds_ + triage_->get_spent_seconds(); }

bool Pipeline::may_triage() const {
  const double spent =
      settings_.devices.empty() ? cpu_seconds() : (now() - start_) * tbb::this_task_arena::max_concurrency();
  return !settings_.hunt.empty() || get_triage_seconds() < free_triage_seconds + triage_share * spent;
}

bool Pipeline::plan_work_unit(Scheduler& plan) {
  std::optional<WorkUnit> work_unit =
      total(cursors_).cases > first_case_ && is_past(Deadline::planning) ? std::nullopt : plan.next(cursors_);
  if (!work_unit)
    return false;
  Cursor& cursor = cursors_[work_unit->generator];
  for (Task& task : executor_.source(work_unit->generator).tasks(cursor.cases, work_unit->count, work_unit->hints))
    planned_.push_back({std::move(task)});
  if (planned_.empty() || planned_.back().completes)
    planned_.push_back({[] { return WorkUnitResult{}; }});
  cursor = {cursor.bundles + 1, cursor.cases + work_unit->count};
  planned_.back().completes = {std::move(*work_unit), cursor, total(cursors_)};
  ++planned_work_units_;
  return true;
}

std::optional<Pipeline::Part> Pipeline::next_part(Scheduler& plan) {
  // A run of written tests needs a result for each test of a bundle.
  if (has_started_task_ && settings_.suites.suites.empty() && is_past(Deadline::checking))
    return truncate_work_unit();
  const std::size_t ahead = settings_.hunt.empty() ? executor_.lookahead() : 0;
  while (planned_.size() <= ahead && planned_work_units_ < plan.max_ahead() && plan_work_unit(plan)) {
  }
  if (planned_.empty())
    return std::nullopt;
  Part part = std::move(planned_.front());
  planned_.pop_front();
  planned_work_units_ -= part.completes ? 1 : 0;
  has_started_task_ = true;
  is_work_unit_open_ = !part.completes;
  return part;
}

std::optional<Pipeline::Part> Pipeline::truncate_work_unit() {
  is_out_of_time_ = true;
  std::deque<Part> dropped = std::exchange(planned_, {});
  if (!std::exchange(is_work_unit_open_, false))
    return std::nullopt;
  Part& last = *std::ranges::find_if(dropped, [](const Part& part) { return part.completes.has_value(); });
  last.task = [] { return WorkUnitResult{}; };
  last.completes->is_truncated = true;
  return std::move(last);
}

void Pipeline::commit(Scheduler& plan, WorkUnitResult result, const Checkpoint& next) {
  executor_.verify_environment();
  if (next.is_truncated) {
    // The next run repeats a bundle that is not committed, under every config. But a run must make progress, and must
    // report each failure that it has seen.
    const bool has_not_run =
        std::ranges::any_of(result.tallies, [](const auto& entry) { return entry.second.not_run > 0; });
    if (status_.cases > 0 && result.hits.empty() && !has_not_run)
      return;
    hooks_.log(std::format("the time limit was reached: the last {} cases ran under {} of {} configs",
                           next.work_unit.count, result.tallies.size(), executor_.configs().size()));
  }
  // The order must not depend on how the bundle was split into tasks.
  std::ranges::stable_sort(result.observations, {}, &Observation::config);
  const Store::Extras extras =
      plan.settle(next.work_unit, next.cursor.cases - next.work_unit.count, next.total, result);
  std::map<std::string, std::size_t> config_indices;
  for (const CompilerConfig& config : executor_.configs())
    config_indices.emplace(config.label(), config_indices.size());
  std::ranges::stable_sort(result.hits, {}, [&](const Failure& failure) {
    return std::pair(failure.case_number, config_indices[failure.config]);
  });
  store_.commit_work_unit(next.work_unit.generator, next.cursor, result.tallies, result.hits, extras);
  status_.cases = next.total.cases - first_case_;
  status_.sized_cases += result.sized_cases;
  status_.body_bytes += result.body_bytes;
  status_.inputs += result.inputs;
  for (const auto& [config, check_counts] : result.tallies) {
    tested_configs_.insert(config);
    status_.checks += check_counts.checks;
    status_.not_run += check_counts.not_run;
    if (check_counts.not_run > 0 && warned_.insert(config).second)
      hooks_.log(std::format("not run under {}: {}", config, check_counts.cause));
  }
  update_status();
  if (const double passed = status_.seconds - sampled_.seconds; passed >= sample_seconds || sampled_.checks == 0) {
    store_.add_progress(static_cast<double>(status_.checks - sampled_.checks) / passed, status_.seconds_left);
    sampled_ = status_;
    malloc_trim(0); // else what one large program needed stays resident for the rest of the night
  }
  hooks_.progress(status_);
}

void Pipeline::update_status() {
  status_.seconds = now() - start_;
  status_.cpu_seconds = cpu_seconds();
  status_.triage_seconds = get_triage_seconds();
  status_.findings = triage_->get_open_count();
  status_.seconds_left.reset();
  const auto limit = [&](double used, std::optional<double> total) {
    if (total && used > 0)
      status_.seconds_left = std::min(status_.seconds_left.value_or(1e18), status_.seconds * (*total / used - 1));
  };
  if (settings_.time)
    status_.seconds_left = *settings_.time - get_elapsed_seconds(settings_);
  limit(status_.cpu_seconds, settings_.cpu_time);
  if (size_)
    limit(static_cast<double>(status_.cases), static_cast<double>(*size_));
}

} // namespace shakedown
