#pragma once

#include "support/arguments.hpp"
#include "support/files.hpp"

#include <atomic>
#include <functional>
#include <thread>

namespace shakedown {

/// A scratch folder that is removed with this object.
class TempDirectory {
public:
  explicit TempDirectory(fs::path path);
  TempDirectory(TempDirectory&& other) noexcept;
  TempDirectory& operator=(TempDirectory&& other) noexcept;
  ~TempDirectory();
  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

private:
  fs::path path_;
};

struct Command {
  Arguments words;
  fs::path directory;   ///< its working directory
  fs::path temporary{}; ///< its TMPDIR, if not `directory`
  std::string_view input{};
  /// CPU time, over all its processes. A command that only sleeps is ended after as much wall time.
  double seconds = 30;
  bool limit_memory = true;   ///< to 4 GB a process; sanitizers reserve far more
  bool symbolize = false;     ///< lets a sanitizer take the time to name source lines
  bool is_users = false;      ///< a user's own script: it keeps their locale, and `seconds` is wall time
  bool merges_errors = false; ///< into its output
  bool despite_interrupt = false;
  std::function<bool(std::string_view output)> until{}; ///< ends it early, as if it had exited
};

struct ProcessResult {
  enum class End : std::uint8_t { exited, signalled, timed_out, flooded, not_started };
  End end = End::exited;
  int code = 0;             ///< the exit status or the signal
  std::string out{}, err{}; ///< the middle of a very long `err` is dropped
  double cpu_seconds = 0;

  bool succeeded() const { return end == End::exited && code == 0; }
};

/// Thrown once the user has asked to stop.
struct Interrupted : std::exception {};

/// Runs every child process: each with limits, in a scratch folder and a process group of its own.
///
/// Nothing outlives it, even if this process is killed outright: a janitor process waits for our end, then kills the
/// groups and removes the scratch folder. Create it before any thread, as it forks, and blocks SIGINT, SIGTERM and
/// SIGHUP to turn them into `Interrupted`. If a computation that never looks for that goes on, such as one inside
/// Clang, a watchdog thread ends the process.
class ProcessRunner {
public:
  ProcessRunner();
  ProcessRunner(const ProcessRunner&) = delete;
  ProcessRunner& operator=(const ProcessRunner&) = delete;
  ~ProcessRunner();

  TempDirectory make_temp_directory();
  ProcessResult run(const Command& command);
  /// Runs a short command that needs no files, such as `cc --version`.
  ProcessResult ask(const Arguments& words);
  /// Waits that long for the user to interrupt.
  void throw_if_interrupted(int milliseconds = 0) const;
  bool is_interrupted(int milliseconds = 0) const;
  /// Whether the scratch disk has too little room left to trust what any command does.
  bool is_disk_full() const;

  /// CPU seconds of this process and of all its finished children.
  static double total_cpu_seconds();
  /// CPU seconds of this thread and of the commands that it has run. One that timed out counts for its whole timeout.
  static double get_thread_cpu_seconds();

private:
  struct Groups;

  void watch_for_ignored_interrupt(const std::stop_token& stop) const;

  fs::path root_;
  std::atomic<std::uint64_t> directories_{0};
  Groups* groups_; ///< shared with the janitor
  int janitor_ = -1, janitor_pipe_ = -1, signals_ = -1;
  std::jthread watchdog_;
};

} // namespace shakedown
