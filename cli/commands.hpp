#pragma once

#include "cli/harvest_command.hpp"
#include "cli/serve_command.hpp"
#include "support/arguments.hpp"

#include <cstdint>
#include <optional>

namespace shakedown {

/// Exit statuses.
constexpr int nothing_wrong = 0, found_faults = 1, could_not = 2;

/// Every command's options, as typed. Each command reads its own.
struct Options {
  std::vector<std::string> files, configs, targets, generators, corpus, arguments, device_tags;
  std::string time, cpu_time, compile_timeout, run_timeout;
  std::optional<std::uint64_t> seed, cases;
  std::size_t jobs = 0;
  std::string out, id, zip, explore, flag_space, known, devices;
  bool json = false, guide = false;

  std::vector<std::string> workloads, metrics, thresholds;
  std::string label, csv, html;
  bool hunt = false, history = false;

  std::string bad, good, input; ///< for `bench`, the first two are the new config and the base
  int retries = 0;

  std::vector<std::string> tests, concepts, inputs;
  std::string view, cache, junit, ctest, run, compare, user;
  bool failed = false, list = false, no_reduce = false, coverage = false, release = false, force = false;

  std::string farm, farm_deadline, farm_patience, name;
  std::uint64_t farm_tries = 3;
  std::vector<std::string> take_out, put_back;
  bool allow_commands = false;

  HarvestOptions harvest;

  // C-Vise's.
  std::string commands, log_file;
  double timeout = 300;
  std::optional<int> also_interesting;
  bool tidy = false, not_c = false;

  ServeOptions serve;
};

class Session;

int doctor(Session& session, const Options& options);
int fuzz(Session& session, const Options& options);
int gen(Session& session, const Options& options);
int check(Session& session, const Options& options);
int reduce(Session& session, const Options& options);
int run_suite(Session& session, const Options& options);
int results(Session& session, const Options& options);
int concepts(Session& session, const Options& options);
int lock(Session& session, const Options& options);
int edit(Session& session, const Options& options);
int harvest_functions(Session& session, const Options& options);
int worker(Session& session, const Options& options);
int workers(Session& session, const Options& options);
int bench(Session& session, const Options& options);
/// `bench --hunt`.
int hunt(Session& session, const Options& options, const std::string& directory);
int bisect(Session& session, const Options& options);
int exec(Session& session, const Options& options);
int findings(Session& session, const Options& options);
int repro(Session& session, const Options& options);
int serve(Session& session, const Options& options);

/// The whole program: parses the arguments, runs the command, and turns an error into one message.
int run_command_line(int count, const char* const* arguments);

} // namespace shakedown
