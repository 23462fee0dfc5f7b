#pragma once

#include "farm/wire.hpp"

#include <future>
#include <thread>

namespace shakedown {

/// The coordinator's end of the farm: sends requests to the workers that can serve them, and gets one answer to each.
/// Thread-safe.
///
/// JetStream delivers an item again if its worker falls silent. This sends it again if a worker says that it failed, or
/// if the server has lost it. An item may so be done twice; the second answer is dropped.
class Dispatcher {
public:
  struct Hooks {
    std::function<void(const std::string&)> log;
    std::function<void(const std::string&)> alarm; ///< a worker or a device has left the rotation
  };
  Dispatcher(ProcessRunner& process_runner, FarmSettings settings, Hooks hooks);
  ~Dispatcher();

  /// Unique to this process.
  const std::string& run() const { return run_; }
  /// Drops what an earlier coordinator of the same campaign has left on the server.
  void forget(const std::string& run);

  /// The workers that meet `needs`, once there is one. Throws `Error` when patience runs out.
  std::vector<WorkerInfo> await_workers(const Needs& needs);
  /// Keeps bytes on the server for as long as the run lasts, and returns their name.
  std::string keep(std::string bytes);
  /// Workers serve urgent requests first.
  std::shared_future<Answer> submit(const Needs& needs, bool is_urgent, const Json& request);
  /// Once `out_of_time` holds, the workers are told so. Throws `Interrupted`.
  Answer wait(const std::shared_future<Answer>& future, const std::function<bool()>& out_of_time = {});

  double cpu_seconds() const { return cpu_seconds_; }
  /// Of the workers that can serve some queue of this run.
  std::size_t jobs() const { return jobs_; }

private:
  using Clock = std::chrono::steady_clock;
  struct Pending {
    Item item;
    std::vector<std::string> failed_on{};
    std::promise<Answer> promise{};
    bool is_sent = false;
    Clock::time_point sent{};
  };
  struct QueueState {
    Queue queue;
    bool is_open = false;
    std::optional<Clock::time_point> orphaned{}; ///< since when no worker can serve it
    std::optional<Clock::time_point> empty{};    ///< since when it is empty, though items of it are pending
  };

  void serve(const std::stop_token& stop);
  void receive(const Bus::Message& message);
  /// Returns false if the answer stands. Needs the lock.
  bool prepare_retry(Pending& pending, const Answer& answer);
  void tend();
  void note_workers(std::vector<WorkerInfo> now);
  void tend_queue(QueueState& state, bool are_answers_waiting);
  void renew_lease();
  void send(std::uint64_t id);

  ProcessRunner& process_runner_;
  FarmSettings settings_;
  Hooks hooks_;
  std::string run_;
  Bus bus_;
  std::atomic<double> cpu_seconds_{0};
  std::atomic<std::size_t> jobs_{0};
  std::atomic<bool> is_out_of_time_{false};
  Clock::time_point kept_at_ = Clock::now();
  std::mutex lease_mutex_;

  std::mutex mutex_; ///< for what follows. It is never held over a call to the server
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, Pending> pending_;
  std::map<std::string, QueueState> queues_;
  std::vector<WorkerInfo> workers_;
  std::set<std::string> silent_, awaited_;
  std::deque<std::string> kept_;

  std::jthread thread_;
};

} // namespace shakedown
