#include "targets/pool.hpp"

#include "support/locking.hpp"

#include <algorithm>
#include <fcntl.h>
#include <format>
#include <sys/file.h>
#include <thread>
#include <unistd.h>

namespace shakedown {
namespace {

constexpr double max_strikes = 3, credit = 0.1; ///< so ten good runs make up for one strike
constexpr std::size_t min_attempts = 6;
constexpr double reset_seconds = 300;

bool agree(const ProcessResult& left, const ProcessResult& right) {
  // How far a program that dies or hangs has got may differ, and so may the way that it takes a machine down.
  using End = ProcessResult::End;
  if (left.end == End::exited || right.end == End::exited)
    return left.end == right.end && left.code == right.code && left.out == right.out;
  return (left.end == End::not_started) == (right.end == End::not_started);
}

std::string trouble(const Reply& reply) {
  const std::string said = excerpt(reply.finished.err, 2);
  return (reply.kind == Reply::Kind::garbled   ? "its output is garbled"
          : reply.kind == Reply::Kind::cut_off ? "it stopped in mid-run"
                                               : "it does not answer") +
         (said.empty() ? "" : " (" + said.substr(0, said.find_last_not_of("\r\n") + 1) + ")");
}

} // namespace

/// Holds a device's lock file, which shuts out other threads and other processes alike.
class DevicePool::Lease {
public:
  Lease(Member& leased, int lock) : member(leased), lock_(lock) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {
    token.reset();
    close(lock_);
  }

  Member& member;
  std::shared_ptr<void> token; ///< from `DeviceFile::lease`

private:
  int lock_;
};

DevicePool::DevicePool(ProcessRunner& process_runner, Target target, DeviceFile file, Report report)
    : process_runner_(process_runner), target_(std::move(target)), file_(std::move(file)), report_(std::move(report)) {
  for (const Device& device : file_.devices)
    members_.push_back({device, process_runner.make_temp_directory()});
}

DevicePool::~DevicePool() {
  try {
    for (const Member& member : members_)
      disconnect(process_runner_, member.device, member.directory.path());
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): an idle connection soon closes by itself
  }
}

std::unique_ptr<DevicePool::Lease> DevicePool::try_lease(Member& member) const {
  const fs::path path = file_.locks / ("shakedown-" + member.device.name);
  // In a shared folder, another user's file cannot be opened with O_CREAT.
  int lock = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
  if (lock < 0)
    lock = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_CREAT, 0644);
  if (lock < 0)
    throw Error(std::format("cannot open the lock {}: {}", path.string(), std::generic_category().message(errno)));
  auto lease = std::make_unique<Lease>(member, lock);
  if (flock(lock, LOCK_EX | LOCK_NB) != 0 || (file_.lease && !(lease->token = file_.lease(member.device.name))))
    return nullptr;
  return lease;
}

std::unique_ptr<DevicePool::Lease> DevicePool::lease(const std::set<Member*>& tried) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    process_runner_.throw_if_interrupted();
    for (Member& member : members_)
      review(member);
    const std::scoped_lock lock(mutex_);
    std::vector<Member*> well;
    for (Member& member : members_)
      if (!member.next_probe && !(file_.is_out && file_.is_out(member.device.name)))
        well.push_back(&member);
    if (well.empty() && probe_ && Clock::now() - last_result_ < std::chrono::duration<double>(file_.patience))
      continue;
    std::erase_if(well, [&](Member* member) { return tried.contains(member); });
    if (well.empty())
      return nullptr;
    std::ranges::sort(well, {}, &Member::last_leased);
    for (Member* member : well)
      if (std::unique_ptr<Lease> held = try_lease(*member)) {
        member->last_leased = Clock::now();
        return held;
      }
  }
}

void DevicePool::reset(Member& member) {
  disconnect(process_runner_, member.device, member.directory.path());
  if (!member.device.reset.empty())
    process_runner_.run({.words = {"sh", "-c", member.device.reset},
                         .directory = fs::current_path(),
                         .temporary = member.directory.path(),
                         .seconds = reset_seconds,
                         .limit_memory = false,
                         .is_users = true});
}

bool DevicePool::passes_probe(Member& member) {
  const auto probe = with_lock(mutex_, [&] { return probe_; });
  if (!probe)
    return true;
  const Reply reply = run_on_device(process_runner_, target_, member.device, member.directory.path(), probe->first);
  return reply.kind == Reply::Kind::whole && agree(reply.finished, probe->second);
}

void DevicePool::strike(Member& member, const std::string& cause) {
  std::unique_lock lock(mutex_);
  if (member.next_probe || ++member.strikes <= max_strikes - 1)
    return;
  member.next_probe = next_probe();
  lock.unlock();
  report_(member.device, std::format("the device {} is in quarantine: {}", member.device.name, cause), true);
}

/// Takes a device out of quarantine if its probe is due, and it passes.
void DevicePool::review(Member& member) {
  std::unique_lock lock(mutex_);
  const std::unique_ptr<Lease> held =
      probe_ && member.next_probe && Clock::now() >= *member.next_probe ? try_lease(member) : nullptr;
  lock.unlock();
  if (!held)
    return;
  reset(member);
  const bool is_well = passes_probe(member);
  lock.lock();
  member.next_probe = is_well ? std::nullopt : std::optional(next_probe());
  member.strikes = max_strikes - 1.5;
  lock.unlock();
  if (is_well)
    report_(member.device, std::format("the device {} is well again", member.device.name), false);
}

ProcessResult DevicePool::run(const DeviceJob& job, const std::function<bool(const ProcessResult&)>& is_hoped_for,
                              const std::function<ProcessResult()>& emulate) {
  std::vector<std::pair<Member*, ProcessResult>> votes; // null for the emulator
  std::set<Member*> tried;
  std::string cause = "every device is in quarantine, or taken out";
  bool has_pair = false;
  // Whether that result stands. If it does, the devices that said otherwise were wrong.
  const auto stands = [&](Member* voter, const ProcessResult& result, bool is_whole, bool may_repeat) {
    const bool is_hoped = is_hoped_for && is_hoped_for(result);
    const auto seconds = [&](const auto& vote) { return agree(vote.second, result); };
    const bool by_another =
        std::ranges::any_of(votes, [&](const auto& vote) { return vote.first != voter && seconds(vote); });
    // Two devices may each stop by chance. With nobody else to ask, three times the same on a sound device must do.
    const bool thrice = std::ranges::count_if(votes, seconds) >= 2;
    if (!is_hoped && (by_another ? !is_whole && !thrice : !may_repeat || !thrice || !passes_probe(*voter))) {
      votes.emplace_back(voter, result);
      has_pair |= by_another;
      cause = "the devices do not agree on a result";
      return false;
    }
    for (const auto& vote : votes)
      if (vote.first != nullptr && !seconds(vote))
        strike(*vote.first, "it gave a result that no other bore out");
    const std::scoped_lock lock(mutex_);
    last_result_ = Clock::now();
    if (voter != nullptr)
      voter->strikes = std::max(voter->strikes - credit, 0.0);
    if (is_hoped &&
        (!probe_ || job.elf.size() + job.input.size() < probe_->first.elf.size() + probe_->first.input.size()))
      probe_ = {job, result};
    return true;
  };

  const bool is_alone = members_.size() == 1 && !emulate;
  for (std::size_t attempt = 0; attempt < min_attempts + 3 * members_.size(); ++attempt) {
    std::unique_ptr<Lease> held = lease(tried);
    if (!held && !votes.empty() && !has_pair) {
      // Wrong code may well print something else on each machine.
      if (emulate) {
        ProcessResult result = emulate();
        stands(nullptr, result, true, false);
        return result;
      }
      const auto whole = [](const auto& vote) { return vote.second.end == ProcessResult::End::exited; };
      if (is_hoped_for && votes.front().first != votes.back().first && std::ranges::all_of(votes, whole))
        return std::move(votes.back().second);
    }
    if (!held) {
      tried.clear();
      held = lease(tried);
    }
    if (!held)
      break;
    Member& member = held->member;
    tried.insert(&member);
    Reply reply = run_on_device(process_runner_, target_, member.device, member.directory.path(), job);
    if (reply.kind != Reply::Kind::whole) {
      reset(member);
      // A device that a reset cures may have been brought down by the program.
      if (reply.kind != Reply::Kind::cut_off || !passes_probe(member)) {
        cause = std::format("the device {} failed: {}", member.device.name, trouble(reply));
        strike(member, trouble(reply));
        continue;
      }
    }
    if (stands(&member, reply.finished, reply.kind == Reply::Kind::whole, is_alone || attempt >= min_attempts))
      return std::move(reply.finished);
  }
  return {.end = ProcessResult::End::not_started, .err = cause};
}

} // namespace shakedown
