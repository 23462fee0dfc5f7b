#include "support/process.hpp"

// Boost leaves vfork out where POSIX has dropped it. A fork would copy the page tables of all of Clang each time.
#define BOOST_POSIX_HAS_VFORK 1
#include <utility> // Boost.Asio uses std::exchange without including this

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>
#include <boost/process/start_dir.hpp>

#include <array>
#include <chrono>
#include <cmath>
#include <fstream>
#include <poll.h>
#include <sstream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace shakedown {
namespace {

namespace bp = boost::process;
using End = ProcessResult::End;

constexpr std::size_t max_output = 64 << 20, kept_errors = 64 << 10;
constexpr rlim_t max_memory = rlim_t{4} << 30, max_file = rlim_t{2} << 30;
constexpr int sample_milliseconds = 50, idle_samples = 4;

class Descriptor {
public:
  explicit Descriptor(int number) : number_(number) {
    if (number < 0)
      throw Error("cannot start a process: " + std::generic_category().message(errno));
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }
  int operator*() const { return number_; }

private:
  int number_;
};

struct Pipe {
  static std::array<int, 2> open() {
    std::array<int, 2> ends{-1, -1};
    return pipe2(ends.data(), O_CLOEXEC) == 0 ? ends : std::array{-1, -1};
  }
  explicit Pipe(std::array<int, 2> ends = open()) : from(ends[0]), to(ends[1]) {}
  Descriptor from, to;
};

struct Activity {
  double cpu_seconds = 0;
  bool runnable = false;
};

/// What a process group is doing, from proc(5).
Activity sample(int group) {
  Activity activity;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc", gone)) {
    const int process =
        static_cast<int>(std::strtol(entry.path().filename().c_str(), nullptr, 10)); // 0 for other names
    std::string line;
    if (process == 0 || getpgid(process) != group || !std::getline(std::ifstream(entry.path() / "stat"), line))
      continue;
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    char state = 0;
    fields >> state;
    activity.runnable |= state == 'R' || state == 'D';
    double value = 0;
    for (int field = 4; field <= 17 && fields >> value; ++field)
      activity.cpu_seconds += field >= 14 ? value / static_cast<double>(sysconf(_SC_CLK_TCK)) : 0;
  }
  return activity;
}

/// Decides when a command has had its time. Waiting for a busy CPU does not count.
class Timer {
public:
  Timer(const Command& command, int group) : command_(command), group_(group) {}

  int milliseconds_to_wait() const {
    return std::max(static_cast<int>(std::min(next_sample_ - elapsed(), 1e6) * 1000), 0) + 1;
  }

  bool expired() {
    if (elapsed() < next_sample_)
      return false;
    next_sample_ = elapsed() + sample_milliseconds / 1000.0;
    const Activity now = sample(group_);
    idle_ = now.runnable || now.cpu_seconds > used_ ? 0 : idle_ + 1;
    used_ = now.cpu_seconds;
    return command_.is_users || used_ >= command_.seconds || idle_ >= idle_samples;
  }

private:
  double elapsed() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

  const Command& command_;
  int group_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_sample_ = command_.seconds, used_ = 0;
  int idle_ = 0;
};

int spawn(const Command& command, const fs::path& program, std::array<int, 3> streams, std::atomic<int>& group) {
  std::vector<std::string> settings{"TMPDIR=" +
                                        (command.temporary.empty() ? command.directory : command.temporary).string(),
                                    "PWD=" + command.directory.string()};
  if (!command.is_users)
    settings = settings + Arguments{"LC_ALL=C", "LLVM_DISABLE_SYMBOLIZATION=1",
                                    "ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1:symbolize=" +
                                        std::string(command.symbolize ? "1" : "0")};
  std::vector<char*> environment;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view name(*inherited, std::strcspn(*inherited, "=") + 1);
    if (std::ranges::none_of(settings, [&](const std::string& setting) { return setting.starts_with(name); }))
      environment.push_back(*inherited);
  }
  for (std::string& setting : settings)
    environment.push_back(setting.data());
  environment.push_back(nullptr);

  const auto limit = [](int resource, rlim_t value) {
    const rlimit both{value, value};
    setrlimit(resource, &both);
  };
  const auto in_child = [&](auto& executor) {
    executor.env = environment.data();
    setpgid(0, 0);
    group = getpid();
    for (std::size_t stream = 0; stream < streams.size(); ++stream)
      dup2(streams[stream], static_cast<int>(stream));
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, max_file);
    if (command.limit_memory)
      limit(RLIMIT_DATA, max_memory);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
  };
  std::error_code error;
  bp::child child(
      bp::exe = program.string(), bp::args = std::vector<std::string>(command.words.begin() + 1, command.words.end()),
      bp::start_dir = command.directory.string(), bp::posix::use_vfork, bp::extend::on_exec_setup = in_child, error);
  // ThreadSanitizer turns vfork into fork, and the child may then not have got that far.
  if (!error)
    setpgid(child.id(), group = child.id());
  child.detach();
  return error.value();
}

/// Gathers the output until the process ends or must be ended.
End gather(const Command& command, int group, std::array<int, 2> pipes, int cancel, ProcessResult& finished) {
  const Descriptor process(static_cast<int>(syscall(SYS_pidfd_open, group, 0)));
  std::array<pollfd, 4> watched{
      {{pipes[0], POLLIN, 0}, {pipes[1], POLLIN, 0}, {*process, POLLIN, 0}, {cancel, POLLIN, 0}}};
  std::array<char, 1 << 16> block; // NOLINT(*-member-init): filled by read
  std::size_t total = 0;
  for (Timer timer(command, group); !timer.expired();) {
    if (poll(watched.data(), watched.size(), timer.milliseconds_to_wait()) <= 0)
      continue;
    const std::size_t before = total;
    for (std::size_t stream = 0; stream < 2; ++stream) {
      const ssize_t size = watched[stream].revents != 0 ? read(watched[stream].fd, block.data(), block.size()) : 0;
      (stream == 0 ? finished.out : finished.err)
          .append(block.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
      total += static_cast<std::size_t>(std::max<ssize_t>(size, 0));
    }
    if (finished.err.size() > 3 * kept_errors)
      finished.err.erase(kept_errors, finished.err.size() - 2 * kept_errors);
    if (total > max_output)
      return End::flooded;
    if (watched[3].revents != 0 || (watched[2].revents != 0 && total == before) ||
        (command.until && command.until(finished.out)))
      return End::exited;
  }
  return End::timed_out;
}

} // namespace

double cpu_seconds(const rusage& usage) {
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

ProcessResult run_process(const Command& command, std::atomic<int>& group, int cancel) {
  const auto program = find_program(command.words.at(0));
  if (!program)
    return {.end = End::not_started, .err = command.words[0] + " is not an installed program"};
  const Descriptor input(memfd_create("input", MFD_CLOEXEC));
  if (pwrite(*input, command.input.data(), command.input.size(), 0) != std::ssize(command.input))
    throw Error("cannot pass a program its input: " + std::generic_category().message(errno));
  const Pipe out, err;
  const int error = spawn(command, *program, {*input, *out.to, *(command.merges_errors ? out : err).to}, group);
  const int leader = group;

  ProcessResult finished;
  if (error != 0)
    finished = {.end = End::not_started,
                .code = error,
                .err = "cannot run " + command.words[0] + ": " + std::generic_category().message(error)};
  else
    finished.end = gather(command, leader, {*out.from, *err.from}, cancel, finished);
  if (leader <= 0)
    return finished;
  kill(-leader, SIGKILL);
  int status = 0;
  rusage usage{};
  for (int reaped = 0; (reaped = wait4(-leader, &status, 0, &usage)) > 0;) {
    finished.cpu_seconds += cpu_seconds(usage);
    if (reaped == leader && finished.end == End::exited) {
      finished.end = WIFSIGNALED(status) ? End::signalled : End::exited;
      finished.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
  }
  return finished;
}

} // namespace shakedown
