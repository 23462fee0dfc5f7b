#pragma once

#include "farm/wire.hpp"

#include <condition_variable>
#include <list>

namespace shakedown {

/// What a worker does with a request.
class Service {
public:
  struct Result {
    Json value;
    std::string trouble{};  ///< if nothing of it could be done here
    bool is_bundle = false; ///< only those count toward a worker's health
    bool is_partial = false;
  };
  virtual ~Service() = default;
  /// Called from many threads. May throw.
  virtual Result serve(const std::string& run, const Json& request, const std::function<bool()>& out_of_time) = 0;
  /// Its compilers, targets and devices. Called every second, with the runs that are alive.
  virtual WorkerInfo offer(const std::set<std::string>& runs) = 0;
};

/// The worker's end of the farm: announces itself, and takes items from the queues whose needs it meets.
class Worker {
public:
  Worker(ProcessRunner& process_runner, Bus& bus, std::string name, std::size_t jobs,
         std::function<void(const std::string&)> log);

  /// Until the user interrupts it. What it holds then goes back to its queues.
  void run(Service& service);

  /// A token that keeps other workers off the device, or null if one of them has it.
  std::shared_ptr<void> lease_device(const std::string& name);
  bool is_out(const std::string& name);

private:
  using Clock = std::chrono::steady_clock;
  struct Held {
    Bus::Message message;
    Item item;
    bool is_started = false;
  };

  void beat(Service& service, const std::stop_token& stop);
  void read_runs();
  bool take_one();
  void give_back(const Held& held);
  void work(Service& service, const std::stop_token& stop);
  Answer answer(Service& service, const Held& held);
  void judge_health(const Item& item, const std::string& trouble);

  ProcessRunner& process_runner_;
  Bus& bus_;
  std::string name_;
  std::size_t jobs_, turn_ = 0;
  std::function<void(const std::string&)> log_;
  std::map<std::string, Clock::time_point> shunned_; ///< queues whose next item is for others, and until when
  std::mutex leases_mutex_;
  std::map<std::string, std::uint64_t> leases_; ///< revisions, by key

  std::mutex mutex_; ///< for what follows
  std::condition_variable_any changed_;
  WorkerInfo info_;
  std::map<std::string, RunInfo> runs_;
  std::set<std::string> out_;
  std::list<Held> held_;
  std::uint64_t done_ = 0, strikes_ = 0;
  std::string trouble_;
  Clock::time_point rested_;
  double reported_seconds_ = ProcessRunner::total_cpu_seconds();
};

} // namespace shakedown
