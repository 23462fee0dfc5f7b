#include "farm/dispatcher.hpp"

#include "support/locking.hpp"

#include <algorithm>
#include <format>
#include <random>

namespace shakedown {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr auto tending_period = 1000ms, poll_period = 100ms;
/// An item that is neither queued nor answered for this long has been lost.
constexpr auto loss_period = 3s;

std::string new_run_name() {
  std::random_device random;
  return std::format("{:08x}{:08x}", random(), random());
}

/// Why it takes no work, or nothing.
template <class Member>
std::string absence(const Member& member) {
  return member.is_out ? "it has been taken out" : member.trouble;
}

} // namespace

Dispatcher::Dispatcher(ProcessRunner& process_runner, FarmSettings settings, Hooks hooks)
    : process_runner_(process_runner), settings_(std::move(settings)), hooks_(std::move(hooks)), run_(new_run_name()),
      bus_(settings_.url, "shakedown coordinator"), workers_(read_workers(bus_)) {
  bus_.open_queue(Bus::Stream::done, run_, settings_.deadline);
  thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

Dispatcher::~Dispatcher() {
  thread_ = {};
  forget(run_);
}

void Dispatcher::forget(const std::string& run) {
  try {
    bus_.forget_run(run);
  } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): it all expires within a day
  }
}

std::vector<WorkerInfo> Dispatcher::await_workers(const Needs& needs) {
  for (const Clock::time_point start = Clock::now();; std::this_thread::sleep_for(poll_period)) {
    process_runner_.throw_if_interrupted();
    std::vector<WorkerInfo> able = with_lock(mutex_, [&] { return workers_; });
    const std::size_t all = able.size();
    std::erase_if(able, [&](const WorkerInfo& worker) { return !worker.is_working() || !needs.are_met_by(worker); });
    if (!able.empty())
      return able;
    const std::string lack = all == 0 ? "the farm has no worker" : "no worker at work has " + needs.description();
    if (Clock::now() - start > Seconds(settings_.patience))
      throw Error(lack + "; 'shakedown workers' lists what they have");
    if (with_lock(mutex_, [&] { return awaited_.insert(lack).second; }))
      hooks_.log(std::format("{}; waiting up to {}", lack, format_duration(settings_.patience)));
  }
}

std::string Dispatcher::keep(std::string bytes) {
  for (const Clock::time_point start = Clock::now();; std::this_thread::sleep_for(poll_period))
    try {
      process_runner_.throw_if_interrupted();
      std::string name = bus_.stow(run_, bytes);
      const std::scoped_lock lock(mutex_);
      kept_.push_back(std::move(bytes));
      return name;
    } catch (const Unavailable&) {
      if (Clock::now() - start > Seconds(settings_.patience))
        throw;
    }
}

std::shared_future<Answer> Dispatcher::submit(const Needs& needs, bool is_urgent, const Json& request) {
  const std::string queue = run_ + "." + key_part(encode({needs, is_urgent}));
  Item item{.run = run_,
            .queue = queue,
            .request = encode(request),
            .tries = settings_.tries,
            .rest = 2 * settings_.deadline};
  std::unique_lock lock(mutex_);
  queues_.try_emplace(queue, QueueState{{queue, needs, is_urgent}});
  const std::uint64_t id = item.id = ++last_id_;
  std::shared_future<Answer> future = pending_.emplace(id, Pending{std::move(item)}).first->second.promise.get_future();
  lock.unlock();
  try {
    send(id);
  } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): `tend` sends it
  }
  return future;
}

void Dispatcher::send(std::uint64_t id) {
  std::unique_lock lock(mutex_);
  if (!pending_.contains(id))
    return;
  Pending& pending = pending_.at(id);
  pending.sent = Clock::now();
  Item item = pending.item;
  QueueState& state = queues_.at(item.queue);
  const bool is_open = state.is_open;
  lock.unlock();
  if (!is_open) {
    bus_.open_queue(Bus::Stream::work, item.queue, settings_.deadline);
    with_lock(mutex_, [&] { state.is_open = true; });
    renew_lease();
  }
  if (item.request.size() > max_inline_bytes)
    item.stowed = bus_.stow(run_, std::exchange(item.request, ""));
  bus_.publish(Bus::Stream::work, item.queue, encode(item));
  lock.lock();
  if (pending_.contains(id))
    pending_.at(id).is_sent = true;
}

Answer Dispatcher::wait(const std::shared_future<Answer>& future, const std::function<bool()>& out_of_time) {
  while (future.wait_for(poll_period) != std::future_status::ready) {
    process_runner_.throw_if_interrupted();
    is_out_of_time_ = is_out_of_time_ || (out_of_time && out_of_time());
  }
  return future.get();
}

void Dispatcher::serve(const std::stop_token& stop) {
  std::optional<Clock::time_point> cut_off;
  for (Clock::time_point next_tending; !stop.stop_requested();)
    try {
      if (Clock::now() >= next_tending) {
        if (cut_off)
          bus_.prepare();
        tend();
        next_tending = Clock::now() + tending_period;
        if (std::exchange(cut_off, std::nullopt))
          hooks_.log("the NATS server is back");
      }
      if (const std::optional<Bus::Message> message = bus_.take(Bus::Stream::done, run_, poll_period.count()))
        receive(*message);
    } catch (const Unavailable& error) {
      if (!cut_off)
        hooks_.log(std::format("{}; trying again", error.what()));
      cut_off = cut_off.value_or(Clock::now());
      next_tending = {};
      if (const std::scoped_lock lock(mutex_); Clock::now() - *cut_off > Seconds(settings_.patience))
        for (auto& [id, pending] : std::exchange(pending_, {}))
          pending.promise.set_exception(std::make_exception_ptr(
              Error(std::format("the NATS server has been away for {}", format_duration(settings_.patience)))));
      std::this_thread::sleep_for(poll_period);
    }
}

void Dispatcher::receive(const Bus::Message& message) {
  Answer answer = try_decode<Answer>(message.body).value_or(Answer{});
  if (!answer.stowed.empty() && with_lock(mutex_, [&] { return pending_.contains(answer.id); })) {
    // If that is gone, the item counts as lost, and is sent again.
    bus_.acknowledge(message);
    answer.value = bus_.fetch(answer.stowed);
    bus_.erase(Bus::Bucket::data, answer.stowed + ".>");
  }
  cpu_seconds_ += answer.cpu_seconds;
  std::unique_lock lock(mutex_);
  const auto found = pending_.find(answer.id);
  const bool is_again = found != pending_.end() && prepare_retry(found->second, answer);
  if (found != pending_.end() && !is_again)
    pending_.extract(found).mapped().promise.set_value(answer);
  lock.unlock();
  bus_.acknowledge(message);
  if (is_again)
    send(answer.id);
}

bool Dispatcher::prepare_retry(Pending& pending, const Answer& answer) {
  if (answer.kind == Answer::Kind::done || answer.kind == Answer::Kind::lost || pending.item.tries <= 1)
    return false;
  pending.failed_on.push_back(answer.worker);
  const bool has_other = std::ranges::any_of(workers_, [&](const WorkerInfo& worker) {
    return worker.is_working() && std::ranges::count(pending.failed_on, worker.name) == 0 &&
           queues_.at(pending.item.queue).queue.needs.are_met_by(worker);
  });
  if (answer.kind == Answer::Kind::partial && (!has_other || pending.failed_on.size() > 1))
    return false;
  pending.item.avoid = has_other ? pending.failed_on : std::vector<std::string>{};
  --pending.item.tries;
  pending.is_sent = false;
  return true;
}

void Dispatcher::renew_lease() {
  const std::scoped_lock one_at_a_time(lease_mutex_);
  RunInfo info{.is_out_of_time = is_out_of_time_};
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [name, state] : queues_)
      if (state.is_open)
        info.queues.push_back(state.queue);
  }
  bus_.put(Bus::Bucket::live, "run." + run_, encode(info));
}

void Dispatcher::tend() {
  renew_lease();
  note_workers(read_workers(bus_));
  const std::optional<std::uint64_t> answers = bus_.backlog(Bus::Stream::done, run_);
  std::vector<QueueState*> states;
  std::vector<const std::string*> kept;
  {
    const std::scoped_lock lock(mutex_);
    for (auto& [name, state] : queues_)
      states.push_back(&state);
    for (const std::string& bytes : kept_)
      kept.push_back(&bytes);
  }
  // A server that comes back without its store has lost the run's data too.
  if (!answers || Clock::now() - kept_at_ > 6h) {
    for (const std::string* bytes : kept)
      bus_.stow(run_, *bytes);
    bus_.open_queue(Bus::Stream::done, run_, settings_.deadline);
    kept_at_ = Clock::now();
  }
  for (QueueState* state : states)
    tend_queue(*state, answers.value_or(0) > 0);
}

void Dispatcher::note_workers(std::vector<WorkerInfo> now) {
  std::vector<std::string> alarms, news;
  const auto compare = [&](const char* kind, const std::string& name, const std::string& before,
                           const std::string& after) {
    if (before.empty() != after.empty())
      (after.empty() ? news : alarms)
          .push_back(
              std::format("the {} {} {}", kind, name, after.empty() ? "is back" : "has left the rotation: " + after));
  };
  std::unique_lock lock(mutex_);
  std::size_t jobs = 0;
  for (const WorkerInfo& worker : now) {
    const auto old = std::ranges::find(workers_, worker.name, &WorkerInfo::name);
    compare("worker", worker.name,
            silent_.erase(worker.name) > 0 ? "silent"
            : old != workers_.end()        ? absence(*old)
                                           : "",
            absence(worker));
    for (std::size_t at = 0; old != workers_.end() && at < std::min(worker.devices.size(), old->devices.size()); ++at)
      compare("device", worker.devices[at].name, absence(old->devices[at]), absence(worker.devices[at]));
    if (worker.is_working() &&
        std::ranges::any_of(queues_, [&](const auto& entry) { return entry.second.queue.needs.are_met_by(worker); }))
      jobs += worker.jobs;
  }
  jobs_ = jobs;
  for (const WorkerInfo& worker : workers_)
    if (!std::ranges::binary_search(now, worker.name, {}, &WorkerInfo::name) && silent_.insert(worker.name).second)
      compare("worker", worker.name, "", "it is silent");
  workers_ = std::move(now);
  lock.unlock();
  std::ranges::for_each(alarms, hooks_.alarm);
  std::ranges::for_each(news, hooks_.log);
}

void Dispatcher::tend_queue(QueueState& state, bool are_answers_waiting) {
  const Queue& queue = state.queue;
  const std::optional<std::uint64_t> backlog = bus_.backlog(Bus::Stream::work, queue.name);
  const Clock::time_point now = Clock::now();
  std::unique_lock lock(mutex_);
  state.is_open &= backlog.has_value();
  std::vector<std::uint64_t> ids, unsent;
  for (const auto& [id, pending] : pending_)
    if (pending.item.queue == queue.name)
      ids.push_back(id);
  const auto since = [&](std::optional<Clock::time_point>& start, bool holds) {
    start = holds ? std::optional(start.value_or(now)) : std::nullopt;
    return now - start.value_or(now);
  };
  const bool is_served = std::ranges::any_of(
      workers_, [&](const WorkerInfo& worker) { return worker.is_working() && queue.needs.are_met_by(worker); });
  const bool is_news = !is_served && !state.orphaned && !ids.empty();
  const bool is_hopeless =
      since(state.orphaned, !is_served && (state.orphaned || is_news)) > Seconds(settings_.patience);
  const bool is_lost =
      since(state.empty, backlog.value_or(0) == 0 && !are_answers_waiting && !ids.empty()) >= loss_period;
  const std::string lack = "no worker at work has " + queue.needs.description();
  for (const std::uint64_t id : ids)
    if (const Pending& pending = pending_.at(id); is_hopeless)
      pending_.extract(id).mapped().promise.set_value({id, Answer::Kind::lost, "", lack});
    else if (now - pending.sent >= loss_period && (is_lost || !pending.is_sent))
      unsent.push_back(id);
  lock.unlock();
  if (is_news)
    hooks_.alarm(std::format("{}; its work waits up to {}", lack, format_duration(settings_.patience)));
  for (const std::uint64_t id : unsent)
    send(id);
}

} // namespace shakedown
