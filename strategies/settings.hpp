#pragma once

#include "oracles/cost.hpp"

#include <chrono>

namespace shakedown {

/// Every config of `targets` x `configs`, where a config is a command line.
struct MatrixBlock {
  std::vector<std::string> targets{}; ///< empty for the host
  std::vector<std::string> configs{}; ///< empty for a sensible choice among the installed compilers
  std::string origin{};               ///< "file:line", if a campaign file asked for it
};

/// The `[notices]` table; docs/boards.md explains each key.
struct NoticeSettings {
  std::string smtp, from, user, password, webhook, command;
  std::vector<std::string> to, events;
  std::uint64_t per_hour = 12;
  double stall = 1800;
};

/// How work is sent to a farm; docs/farm.md explains each.
struct FarmSettings {
  std::string url; ///< empty for no farm
  std::uint64_t tries = 3;
  double deadline = 30, patience = 120;
};

struct Suite;

/// What `run` adds to a campaign's settings.
struct SuiteSettings {
  std::map<std::string, std::shared_ptr<const Suite>> suites; ///< by name
  std::vector<std::string> input;                             ///< NAME=VALUE words, in place of the tests' own inputs
  std::string cache;                                          ///< a folder
  bool reduce = true, allow_commands = true;
};

/// What a campaign is asked to do; docs/fuzz.md explains each key.
struct Settings {
  std::vector<MatrixBlock> matrix{{}};
  std::vector<std::string> generators; ///< empty for the default
  std::vector<std::string> corpus;     ///< folders
  bool guide = false;
  std::vector<Metric> hunt; ///< if any, it looks for regressions in these, of the second config against the first
  std::optional<std::uint64_t> seed, cases;
  std::optional<double> time, cpu_time;
  std::chrono::steady_clock::time_point start_time = std::chrono::steady_clock::now(); ///< from which `time` counts
  std::optional<std::size_t> explore;     ///< the strength for `FlagSpace::plan`, if flags are explored
  std::string flag_space, known, devices; ///< files
  std::vector<std::string> device_tags;
  NoticeSettings notices;
  FarmSettings farm;
  SuiteSettings suites;
  std::size_t jobs = 0; ///< 0 for one on each CPU
  double compile_timeout = 0;
  fs::path out = "shakedown-out";
};

constexpr std::size_t max_jobs = 1024, max_configs = 2000;

} // namespace shakedown
