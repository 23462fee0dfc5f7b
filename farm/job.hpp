// A campaign as its workers get it, and the engine's types on the wire.

#pragma once

#include "farm/wire.hpp"
#include "findings/repro.hpp"

namespace shakedown {

/// A config as it was typed, which a worker probes for itself.
struct JobConfig {
  std::string target; ///< its name
  Arguments line;
  std::string hash;    ///< of its compiler
  Features features{}; ///< that its whole group has
  std::string name{};
};

/// All that is the same for every request of a run.
struct Job {
  std::vector<JobConfig> configs;
  std::uint64_t seed = 0;
  Settings settings{};                         ///< with the coordinator's paths, which are absolute
  std::map<std::string, std::string> suites{}; ///< paths, by name
  std::vector<std::string> workloads{};
  Files files{}; ///< by absolute path
};

/// The words of a config's line that start its compiler, as a worker announces them.
std::string compiler_of(const Arguments& line);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Features, gnu, shuffle_vector, bit_int, setjmp, convert_vector)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobConfig, target, line, hash, features, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SuiteSettings, input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, corpus, guide, hunt, explore, flag_space, suites, compile_timeout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, configs, seed, settings, suites, workloads, files)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assignment, suite, test, config)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScheduleHints, tapes, resting, tests)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckCounts, checks, not_run, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expected, output, exit_status)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, id, case_number, generator, config, verdict, detail, source, fallback,
                                   expected, run_seconds, extra_flags, position, test, arguments, input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation, case_number, config, traits, tape, failed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFile, name, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suspect, verdict, detail, files, flags, arguments, input, expected_status)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SuiteResult, suite, test, config, status, detail, input, log, seconds, observed,
                                   suspect)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkUnitResult, tallies, hits, observations, sized_cases, body_bytes, inputs,
                                   results)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GuiltyPass, name, evidence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TriageResult, finding, affected, cause)

/// What the coordinator knows of a config, which is enough to plan with and not to run.
Json describe(const CompilerConfig& config);
CompilerConfig described(const Json& json, std::shared_ptr<const Target> target);

} // namespace shakedown
