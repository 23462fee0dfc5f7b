#include "support/process_runner.hpp"

#include "support/process.hpp"

#include <array>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace shakedown {
namespace {

sigset_t stop_signals() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    sigaddset(&set, signal);
  return set;
}

double process_cpu_seconds() noexcept {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    seconds += cpu_seconds(usage);
  }
  return seconds;
}

/// A shell that ends by `exec` hands on the time of all that it ran before.
const double inherited_seconds = process_cpu_seconds();

thread_local double thread_command_seconds = 0;

} // namespace

TempDirectory::TempDirectory(fs::path path) : path_(std::move(path)) { fs::create_directory(path_); }
TempDirectory::TempDirectory(TempDirectory&& other) noexcept : path_(std::exchange(other.path_, {})) {}

TempDirectory& TempDirectory::operator=(TempDirectory&& other) noexcept {
  std::swap(path_, other.path_);
  return *this;
}

TempDirectory::~TempDirectory() {
  std::error_code ignored; // the janitor tries again
  if (!path_.empty())
    fs::remove_all(path_, ignored);
}

struct ProcessRunner::Groups {
  std::array<std::atomic<int>, 4096> running; ///< 0 for a free entry
};

ProcessRunner::ProcessRunner()
    : groups_(static_cast<Groups*>(
          mmap(nullptr, sizeof(Groups), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  signals_ = signalfd(-1, &signals, SFD_CLOEXEC);
  prctl(PR_SET_CHILD_SUBREAPER, 1); // so that orphans are reaped here, and their CPU time counts

  const char* temporary = std::getenv("TMPDIR"); // NOLINT(concurrency-mt-unsafe): no thread runs yet
  const fs::path parent = fs::absolute(temporary != nullptr && *temporary != 0 ? temporary : "/tmp");
  std::string name = parent / "shakedown-XXXXXX";
  std::array<int, 2> ends{};
  if (groups_ == MAP_FAILED || pipe2(ends.data(), O_CLOEXEC) != 0 || mkdtemp(name.data()) == nullptr)
    throw Error("cannot make a scratch folder in " + parent.string() + ": " + std::generic_category().message(errno));
  root_ = name;
  // The janitor outlives `kill -9` of this process. It kills the children and removes the scratch directory.
  janitor_ = fork();
  if (janitor_ == 0) {
    setsid();
    prctl(PR_SET_NAME, "sd-janitor");
    dup2(ends[0], STDIN_FILENO);
    close_range(1, ~0U, 0);
    for (char byte = 0; read(STDIN_FILENO, &byte, 1) < 0;) {
    }
    for (const std::atomic<int>& group : groups_->running)
      if (group > 0)
        kill(-group, SIGKILL);
    std::error_code error;
    for (int tries = 0; (fs::remove_all(root_, error), error) && tries < 10; ++tries)
      usleep(100'000); // a dying compiler may still be writing
    _exit(0);
  }
  close(ends[0]);
  janitor_pipe_ = ends[1];
  watchdog_ = std::jthread([this](const std::stop_token& stop) { watch_for_ignored_interrupt(stop); });
}

/// An orderly end mostly waits, for a clean-up step or a notice, so the limit is on this process's own CPU time.
void ProcessRunner::watch_for_ignored_interrupt(const std::stop_token& stop) const {
  constexpr std::clock_t max_cpu_time = CLOCKS_PER_SEC * 3 / 4;
  const int stop_event = eventfd(0, EFD_CLOEXEC);
  {
    const std::stop_callback wake(stop, [&] { eventfd_write(stop_event, 1); });
    std::array<pollfd, 2> events{{{stop_event, POLLIN, 0}, {signals_, POLLIN, 0}}};
    while (poll(events.data(), events.size(), -1) <= 0) {
    }
    for (const std::clock_t start = std::clock(); poll(events.data(), 1, 50) <= 0;)
      if (std::clock() - start > max_cpu_time) {
        static_cast<void>(std::fputs("shakedown: interrupted\n", stderr));
        _exit(2); // the janitor cleans up
      }
  }
  close(stop_event);
}

ProcessRunner::~ProcessRunner() {
  watchdog_ = {};
  close(janitor_pipe_);
  waitpid(janitor_, nullptr, 0);
  close(signals_);
  munmap(groups_, sizeof(Groups));
}

TempDirectory ProcessRunner::make_temp_directory() { return TempDirectory(root_ / std::to_string(directories_++)); }

ProcessResult ProcessRunner::run(const Command& command) {
  if (!command.despite_interrupt)
    throw_if_interrupted();
  std::size_t entry = 0;
  for (int free = 0; !groups_->running[entry].compare_exchange_strong(free, -1); free = 0)
    entry = (entry + 1) % groups_->running.size();
  const std::unique_ptr<std::atomic<int>, void (*)(std::atomic<int>*)> lease(
      &groups_->running[entry], [](std::atomic<int>* group) { *group = 0; });
  ProcessResult finished = run_process(command, *lease, command.despite_interrupt ? -1 : signals_);
  thread_command_seconds +=
      std::max(finished.cpu_seconds, finished.end == ProcessResult::End::timed_out ? command.seconds : 0);
  if (!command.despite_interrupt)
    throw_if_interrupted();
  return finished;
}

ProcessResult ProcessRunner::ask(const Arguments& words) {
  const TempDirectory scratch = make_temp_directory();
  return run({.words = words, .directory = scratch.path()});
}

bool ProcessRunner::is_disk_full() const {
  std::error_code unknown;
  return fs::space(root_, unknown).available < 8 << 20;
}

bool ProcessRunner::is_interrupted(int milliseconds) const {
  // The signal is never read, so every thread sees it.
  pollfd pending{signals_, POLLIN, 0};
  return poll(&pending, 1, milliseconds) > 0;
}

void ProcessRunner::throw_if_interrupted(int milliseconds) const {
  if (is_interrupted(milliseconds))
    throw Interrupted();
}

double ProcessRunner::get_thread_cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return cpu_seconds(usage) + thread_command_seconds;
}

double ProcessRunner::total_cpu_seconds() { return process_cpu_seconds() - inherited_seconds; }

} // namespace shakedown
