#include "farm/worker.hpp"

#include "support/locking.hpp"

#include <algorithm>
#include <format>
#include <thread>

namespace shakedown {
namespace {

using namespace std::chrono_literals;

constexpr auto beat_period = 1s;
constexpr auto reading_period = 250ms, idle_period = 25ms, shunning_period = 300ms;
constexpr std::uint64_t max_strikes = 3, max_bounces = 100;

} // namespace

Worker::Worker(ProcessRunner& process_runner, Bus& bus, std::string name, std::size_t jobs,
               std::function<void(const std::string&)> log)
    : process_runner_(process_runner), bus_(bus), name_(std::move(name)), jobs_(jobs), log_(std::move(log)) {}

void Worker::run(Service& service) {
  {
    std::vector<std::jthread> threads;
    threads.emplace_back([&](const std::stop_token& stop) { beat(service, stop); });
    for (std::size_t job = 0; job < jobs_; ++job)
      threads.emplace_back([&](const std::stop_token& stop) { work(service, stop); });
    for (Clock::time_point next_reading;;)
      try {
        process_runner_.throw_if_interrupted();
        if (Clock::now() >= next_reading) {
          read_runs();
          next_reading = Clock::now() + reading_period;
        }
        const std::uint64_t done = with_lock(mutex_, [&] { return done_; });
        if (!take_one()) {
          std::unique_lock lock(mutex_);
          changed_.wait_for(lock, runs_.empty() || held_.size() == jobs_ ? reading_period : idle_period,
                            [&] { return done_ != done; });
        }
      } catch (const Unavailable&) {
        std::this_thread::sleep_for(reading_period);
      } catch (const Interrupted&) {
        break;
      }
  }
  withdraw(bus_, name_);
  for (const Held& held : held_)
    give_back(held);
}

void Worker::beat(Service& service, const std::stop_token& stop) {
  for (bool is_cut_off = false; !stop.stop_requested();) {
    try {
      std::unique_lock lock(mutex_);
      std::set<std::string> runs;
      std::vector<Bus::Message> messages;
      for (const auto& [name, run] : runs_)
        runs.insert(name);
      for (const Held& held : held_)
        messages.push_back({"", held.message.reply, 0});
      lock.unlock();
      for (const Bus::Message& message : messages)
        bus_.touch(message);
      WorkerInfo info = service.offer(runs);
      lock.lock();
      info.name = name_;
      info.jobs = jobs_;
      info.busy = held_.size();
      info.done = done_;
      info.trouble = Clock::now() < rested_ ? trouble_ : "";
      info.obey(out_);
      info_ = info;
      lock.unlock();
      if (is_cut_off)
        bus_.prepare();
      announce(bus_, info);
      const std::scoped_lock renewing(leases_mutex_);
      for (auto& [key, revision] : leases_)
        revision = bus_.swap(Bus::Bucket::live, key, name_, revision).value_or(0);
      if (std::exchange(is_cut_off, false))
        log_("the NATS server is back");
    } catch (const Interrupted&) {
      return;
    } catch (const std::exception& error) {
      if (!std::exchange(is_cut_off, true))
        log_(std::format("{}; trying again", error.what()));
    }
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, beat_period, [] { return false; });
  }
}

void Worker::read_runs() {
  std::map<std::string, RunInfo> runs;
  for (const auto& [name, bytes] : bus_.entries(Bus::Bucket::live, "run"))
    runs[name] = try_decode<RunInfo>(bytes).value_or(RunInfo{});
  std::set<std::string> out = read_orders(bus_);
  std::erase_if(shunned_, [](const auto& entry) { return entry.second < Clock::now(); });
  const std::scoped_lock lock(mutex_);
  runs_ = std::move(runs);
  out_ = std::move(out);
}

bool Worker::take_one() {
  std::vector<Queue> queues;
  if (const std::scoped_lock lock(mutex_); held_.size() < jobs_ && Clock::now() >= rested_ && !out_.contains(name_))
    for (const auto& [name, run] : runs_)
      std::ranges::copy_if(run.queues, std::back_inserter(queues), [&](const Queue& queue) {
        return !shunned_.contains(queue.name) && queue.needs.are_met_by(info_);
      });
  if (!queues.empty())
    std::ranges::rotate(queues, queues.begin() + static_cast<std::ptrdiff_t>(++turn_ % queues.size()));
  std::ranges::stable_partition(queues, &Queue::is_urgent);
  for (const Queue& queue : queues) {
    std::optional<Bus::Message> message = bus_.take(Bus::Stream::work, queue.name);
    std::optional<Item> item = message ? try_decode<Item>(message->body) : std::nullopt;
    if (message && !item)
      bus_.acknowledge(*message);
    if (!item)
      continue;
    Held held{std::move(*message), std::move(*item)};
    if (std::ranges::count(held.item.avoid, name_) > 0 && ++held.item.bounces < max_bounces) {
      shunned_[held.item.queue] = Clock::now() + shunning_period;
      give_back(held);
      continue;
    }
    const std::scoped_lock lock(mutex_);
    held_.push_back(std::move(held));
    changed_.notify_all();
    return true;
  }
  return false;
}

// As a new message, since a redelivery would use up a try.
void Worker::give_back(const Held& held) {
  Item item = held.item;
  item.tries -= std::min(held.message.deliveries - 1, item.tries);
  bus_.publish(Bus::Stream::work, item.queue, encode(item));
  bus_.acknowledge(held.message);
}

void Worker::work(Service& service, const std::stop_token& stop) {
  const auto waiting = [&] { return std::ranges::find(held_, false, &Held::is_started); };
  for (std::unique_lock lock(mutex_); changed_.wait(lock, stop, [&] { return waiting() != held_.end(); });) {
    const auto held = waiting();
    held->is_started = true;
    lock.unlock();
    try {
      Answer reply = answer(service, *held);
      if (reply.value.size() > max_inline_bytes)
        reply.stowed = bus_.stow(held->item.run, std::exchange(reply.value, ""));
      bus_.publish(Bus::Stream::done, held->item.run, encode(reply));
      bus_.acknowledge(held->message);
    } catch (const Interrupted&) {
      return;
    } catch (const Unavailable&) {
      // The server is at fault, so this must not use up a try.
      for (bool is_back = false; !is_back && !stop.stop_requested(); std::this_thread::sleep_for(reading_period))
        try {
          give_back(*held);
          is_back = true;
        } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch)
        }
    }
    lock.lock();
    held_.erase(held);
    ++done_;
    changed_.notify_all();
  }
}

Answer Worker::answer(Service& service, const Held& held) {
  const Item& item = held.item;
  Answer reply{item.id, Answer::Kind::lost, name_, "its tries on the farm returned nothing"};
  if (held.message.deliveries > item.tries)
    return reply;
  const auto out_of_time = [&] {
    const std::scoped_lock lock(mutex_);
    return runs_.contains(item.run) && runs_.at(item.run).is_out_of_time;
  };
  Service::Result result;
  try {
    result = service.serve(item.run, decode(item.stowed.empty() ? item.request : bus_.fetch(item.stowed)), out_of_time);
  } catch (const Interrupted&) {
    throw;
  } catch (const Unavailable&) {
    // The data of a run that has ended is gone for good.
    if (!bus_.get(Bus::Bucket::live, "run." + item.run))
      return reply;
    throw;
  } catch (const std::exception& error) {
    result = {nullptr, error.what()};
  }
  if (result.is_bundle)
    judge_health(item, result.trouble);
  const std::scoped_lock lock(mutex_);
  const double before = std::exchange(reported_seconds_, ProcessRunner::total_cpu_seconds());
  return {item.id,
          !result.trouble.empty() ? Answer::Kind::failed
          : result.is_partial     ? Answer::Kind::partial
                                  : Answer::Kind::done,
          name_,
          result.trouble,
          encode(result.value),
          "",
          reported_seconds_ - before};
}

void Worker::judge_health(const Item& item, const std::string& trouble) {
  const std::scoped_lock lock(mutex_);
  strikes_ = trouble.empty() ? 0 : strikes_ + 1;
  if (strikes_ < max_strikes)
    return;
  // After its rest, one more failure is enough.
  trouble_ = std::format("it keeps failing: {}", excerpt(trouble, 1));
  rested_ = Clock::now() + std::chrono::milliseconds(static_cast<long>(item.rest * 1000));
  log_(std::format("resting for {}, as {}", format_duration(item.rest), trouble_));
}

std::shared_ptr<void> Worker::lease_device(const std::string& name) {
  const std::string key = "device." + key_part(name);
  try {
    const std::scoped_lock lock(leases_mutex_);
    const std::optional<std::uint64_t> revision = bus_.swap(Bus::Bucket::live, key, name_, 0);
    if (!revision)
      return nullptr;
    leases_[key] = *revision;
  } catch (const Unavailable&) {
    return nullptr;
  }
  return {this, [key](Worker* worker) {
            try {
              const std::scoped_lock lock(worker->leases_mutex_);
              // If it has run out meanwhile, it may be another's by now.
              const std::uint64_t revision = worker->leases_.extract(key).mapped();
              if (worker->bus_.swap(Bus::Bucket::live, key, worker->name_, revision))
                worker->bus_.erase(Bus::Bucket::live, key);
            } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): it soon runs out
            }
          }};
}

bool Worker::is_out(const std::string& name) {
  return with_lock(mutex_, [&] { return out_.contains(name); });
}

} // namespace shakedown
