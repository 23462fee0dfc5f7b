#pragma once

#include "oracles/evidence.hpp"
#include "oracles/program_reader.hpp"
#include "oracles/references.hpp"

namespace shakedown {

/// The verdict on a whole program under one config.
struct OracleResult {
  Outcome outcome; ///< `not_run`, with the cause, if there can be no verdict
  std::optional<Expected> expected{};
  std::string basis{}; ///< where `expected` came from, in words
  InterpretationResult interpretation{};
  std::optional<CompilerConfig> reference{};     ///< a config that gives `expected`, or builds the program
  std::shared_ptr<const SanitizerGuard> guard{}; ///< if the interpreter could not be the judge
  double run_seconds = 0;                        ///< a limit that a correct run stays well within
  /// If `outcome` is a failure that nothing proves to be the compiler's fault.
  std::optional<Evidence> mismatch{};
  /// Of a mismatch in which a reference crashes or hangs and the config does not. `outcome` is then this reference's.
  std::optional<CompilerConfig> failing_reference{};

  /// The verdict to report.
  Verdict get_verdict() const { return mismatch ? Verdict::mismatch : outcome.verdict; }
};

/// Judges one program under any number of configs. A verdict claims only what its evidence shows:
///
/// - The interpreter ran the program and the config differs, with no flag that may change the language: the compiler is
///   at fault.
/// - The interpreter, a sanitizer or a warning shows undefined or unspecified behaviour: the program is at fault.
/// - Results differ otherwise: a mismatch.
/// - The interpreter or another compiler agrees with the config, and no reference differs: a pass.
///
/// Thread-safe.
class ProgramOracle {
public:
  /// `good` replaces the witnesses. A failure that shows in any of `1 + retries` tries counts. `subject.run_seconds` is
  /// the timeout of a reference's run.
  ProgramOracle(CompilerRegistry& registry, Subject subject, std::optional<CompilerConfig> good = {}, int retries = 0)
      : registry_(registry), subject_(std::move(subject)), good_(std::move(good)), retries_(retries) {}

  /// A `provisional` judgement overlooks `Execution::tolerated`, which reduction may yet get rid of.
  OracleResult operator()(const CompilerConfig& config, bool provisional = false);

  /// Called before a step that may take long.
  std::function<void(const std::string&)> log = [](const std::string& /*message*/) {};

private:
  std::vector<CompilerConfig> get_references(const CompilerConfig& config);
  bool is_independent(const CompilerConfig& config, const CompilerConfig& reference) const;
  InterpretationResult read_program(const CompilerConfig& config);
  std::vector<ReferenceRun> run_references(const CompilerConfig& config);
  std::shared_ptr<const SanitizerGuard> get_guard(const CompilerConfig& config, double run_seconds);
  Outcome run_config(const CompilerConfig& config, const Binary& binary, const OracleResult& oracle_result);
  Subject get_run_subject(const OracleResult& oracle_result) const;

  OracleResult judge_build(const CompilerConfig& config, Outcome outcome);
  void confirm_validity(const CompilerConfig& config, OracleResult& oracle_result);
  void judge_by_interpreter(const CompilerConfig& config, const Binary& binary, bool provisional,
                            OracleResult& oracle_result);
  void confirm_interpreter(const CompilerConfig& config, OracleResult& oracle_result);
  void judge_by_references(const CompilerConfig& config, const Binary& binary, OracleResult& oracle_result);
  void compare_with_references(const CompilerConfig& config, const std::vector<ReferenceRun>& runs,
                               OracleResult& oracle_result);
  bool needs_flags(const CompilerConfig& config, const Arguments& flags, const OracleResult& oracle_result);
  bool is_excused(const CompilerConfig& config, FlagProperty property, OracleResult& oracle_result);
  std::optional<std::string> find_unproven_flags(const CompilerConfig& config, const OracleResult& oracle_result);

  CompilerRegistry& registry_;
  Subject subject_;
  std::optional<CompilerConfig> good_;
  int retries_;
  std::mutex mutex_;
  std::map<std::uint64_t, InterpretationResult>
      interpretations_;                                ///< by the hash of what the config sees of the program
  std::map<std::string, ReferenceRun> reference_runs_; ///< by label
  std::map<std::string, std::shared_ptr<const SanitizerGuard>> guards_;
};

} // namespace shakedown
