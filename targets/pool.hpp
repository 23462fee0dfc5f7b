#pragma once

#include "targets/devices.hpp"

#include <chrono>
#include <deque>
#include <mutex>
#include <set>

namespace shakedown {

/// One target's devices, which may each fail at any time and in any way. Thread-safe.
///
/// A result that is not the one hoped for stands only once a second device, or else the emulator, agrees with it. A
/// device that returns nothing, or is outvoted, gets a strike and a reset. With three strikes more than good runs have
/// made up for, it is in quarantine until it passes a probe: a run that has given the right result before.
class DevicePool {
public:
  /// Told when a device goes into quarantine or comes back.
  using Report = std::function<void(const Device& device, const std::string& message, bool is_quarantined)>;
  /// `file` holds only this target's devices.
  DevicePool(ProcessRunner& process_runner, Target target, DeviceFile file, Report report);
  ~DevicePool();

  /// Either function may be empty. Gives `not_started`, with the cause, if no result can be trusted.
  ProcessResult run(const DeviceJob& job, const std::function<bool(const ProcessResult&)>& is_hoped_for,
                    const std::function<ProcessResult()>& emulate);
  const DeviceFile& file() const { return file_; }

private:
  using Clock = std::chrono::steady_clock;
  struct Member {
    const Device& device;
    TempDirectory directory;
    double strikes = 0;
    std::optional<Clock::time_point> next_probe{}; ///< while it is in quarantine
    Clock::time_point last_leased{};
  };
  class Lease;

  /// Waits for a device that is well and not among `tried`. Null if there is none; if none at all is well, only once
  /// `patience` has run out.
  std::unique_ptr<Lease> lease(const std::set<Member*>& tried);
  std::unique_ptr<Lease> try_lease(Member& member) const;
  Clock::time_point next_probe() const {
    return Clock::now() + std::chrono::milliseconds(static_cast<long>(file_.probe_interval * 1000));
  }
  /// True as well while no run has given the right result.
  bool passes_probe(Member& member);
  void reset(Member& member);
  void strike(Member& member, const std::string& cause);
  void review(Member& member);

  ProcessRunner& process_runner_;
  Target target_;
  DeviceFile file_;
  Report report_;
  std::deque<Member> members_;
  std::mutex mutex_; ///< for the members' health, and for what follows
  std::optional<std::pair<DeviceJob, ProcessResult>> probe_;
  Clock::time_point last_result_ = Clock::now();
};

} // namespace shakedown
