#include "web/rerun.hpp"

#include "support/files.hpp"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace shakedown {
namespace {

constexpr std::size_t max_output_bytes = 32 << 10;

/// The child, or -1. It gets SIGTERM if the calling thread ends. `ProcessRunner` would kill it outright, and limit it
/// as it does a compiler.
int spawn_self(Arguments& words, int output) {
  std::vector<char*> pointers;
  for (std::string& word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const int parent = getpid(), child = fork();
  if (child != 0)
    return child;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  close_range(STDERR_FILENO + 1, ~0U, 0);
  if (getppid() == parent)
    execv("/proc/self/exe", pointers.data());
  _exit(127);
}

} // namespace

void Rerun::start(const std::string& title, const Arguments& arguments) {
  const std::scoped_lock lock(mutex_);
  if (state_.number > 0 && !state_.status)
    throw Error("a rerun is under way; wait for it, or stop it");
  is_stopped_ = false;
  thread_ = std::jthread(&Rerun::attend, this, Arguments{"shakedown"} + arguments);
  state_ = {state_.number + 1, title};
}

void Rerun::attend(Arguments arguments) {
  std::array<int, 2> ends{-1, -1};
  std::unique_lock lock(mutex_);
  child_ = !is_stopped_ && pipe2(ends.data(), O_CLOEXEC) == 0 ? spawn_self(arguments, ends[1]) : -1;
  if (child_ < 0 && !is_stopped_)
    state_.output = "cannot start it: " + std::generic_category().message(errno);
  lock.unlock();
  close(ends[1]);
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0; lock.unlock()) {
    lock.lock();
    state_.output.append(block.data(), static_cast<std::size_t>(size));
    state_.output.erase(0, state_.output.size() - std::min(state_.output.size(), max_output_bytes));
  }
  close(ends[0]);
  lock.lock();
  int status = 0;
  state_.status = child_ > 0 && waitpid(child_, &status, 0) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 2;
  child_ = 0;
}

void Rerun::stop() {
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  if (child_ > 0)
    kill(child_, SIGTERM);
}

Rerun::State Rerun::state() {
  const std::scoped_lock lock(mutex_);
  return state_;
}

} // namespace shakedown
