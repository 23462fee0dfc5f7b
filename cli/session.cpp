#include "cli/session.hpp"

#include "support/strings.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <format>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace shakedown {

namespace {

/// The interpreter wants a deep stack. But oneTBB 2021.8 takes the main thread's to be as large as a worker's, and if
/// it is much smaller, that thread spins and never takes a task.
std::size_t worker_stack_bytes() {
  rlimit main_stack{};
  getrlimit(RLIMIT_STACK, &main_stack);
  return std::min<std::size_t>(main_stack.rlim_cur, 8 << 20);
}

} // namespace

struct Session::Machinery {
  Machinery(std::size_t threads, double compile_timeout) : jobs(threads), registry(process_runner, compile_timeout) {}

  std::size_t jobs;
  ProcessRunner process_runner;
  CompilerRegistry registry;
  tbb::global_control limit{tbb::global_control::max_allowed_parallelism, jobs};
  tbb::global_control stack{tbb::global_control::thread_stack_size, worker_stack_bytes()};
  tbb::task_arena arena{static_cast<int>(jobs)};
};

Session::Session() : log_(stderr, &std::fflush), is_terminal_(isatty(STDERR_FILENO) != 0) {}
Session::~Session() { log(""); }

CompilerRegistry& Session::start(std::size_t jobs, double compile_timeout) {
  if (!machinery_)
    machinery_ = std::make_unique<Machinery>(
        jobs > 0 ? jobs : static_cast<std::size_t>(tbb::info::default_concurrency()), compile_timeout);
  return machinery_->registry;
}

std::vector<std::string> Session::use_devices(const std::string& file, const std::vector<std::string>& tags,
                                              const DevicePool::Report& report,
                                              std::function<bool(const std::string&)> is_out) {
  if (file.empty() && !tags.empty())
    throw Error("--device-tag needs a file of devices; name it with --devices");
  if (file.empty())
    return {};
  DeviceFile devices = load_devices(file, tags);
  for (const Device& device : devices.devices)
    if (std::ranges::count(device_targets_, device.target) == 0)
      device_targets_.push_back(device.target);
  devices.is_out = std::move(is_out);
  machinery_->registry.use_devices(
      std::move(devices), [this, report](const Device& device, const std::string& message, bool is_quarantined) {
        log(message);
        if (report)
          report(device, message, is_quarantined);
      });
  return device_targets_;
}

void Session::require_devices_used(const std::vector<CompilerConfig>& configs) const {
  if (!device_targets_.empty() &&
      std::ranges::none_of(configs, [](const CompilerConfig& config) { return config.target->devices != nullptr; }))
    throw Error(std::format("nothing would run on the devices, which are for {}", join(device_targets_, ", ")));
}

CompilerRegistry& Session::registry() const { return machinery_->registry; }
std::size_t Session::jobs() const { return machinery_->jobs; }

void Session::with_threads(const std::function<void()>& work) { machinery_->arena.execute(work); }

void Session::log_to(const fs::path& path) {
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (file == nullptr)
    throw Error(std::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
  log_ = {file, &std::fclose};
  is_terminal_ = false;
}

void Session::log(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  const std::string text = (status_showing_ ? "\r\033[K" : "") + line + (line.empty() ? "" : "\n");
  status_showing_ = false;
  static_cast<void>(std::fputs(text.c_str(), log_.get()));
  static_cast<void>(std::fflush(log_.get()));
}

void Session::status(const std::string& line) {
  using namespace std::chrono_literals;
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now - last_status_ < (is_terminal_ ? 100ms : 10s))
    return;
  last_status_ = now;
  winsize size{};
  const std::size_t width =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1U : line.size();
  static_cast<void>(
      std::fputs((is_terminal_ ? "\r" + line.substr(0, width) + "\033[K" : line + "\n").c_str(), log_.get()));
  static_cast<void>(std::fflush(log_.get()));
  status_showing_ = is_terminal_;
}

} // namespace shakedown
