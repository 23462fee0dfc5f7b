#pragma once

#include "reducers/reduce.hpp"

namespace shakedown {

/// Runs a draft that has a program, and says whether the run had one right answer.
bool run_candidate(ProcessRunner& process_runner, Candidate& candidate, const Candidate& best, const Subject& subject);

/// Holds while a draft shows the fault, with no script: it knows each kind of failure, and how to keep out undefined
/// behaviour. A draft with a program is judged by the interpreter; any other by a reference config behind sanitizers.
class FaultTest : public InterestingnessTest {
public:
  /// `reference` must handle each text draft correctly. `confirm` has the last word on every draft.
  FaultTest(CompilerRegistry& registry, Fault fault, const OracleResult& oracle_result,
            std::function<bool(const Candidate&)> confirm);

  /// Links drafts with the freestanding runtime where they allow it, which is quicker and lets them be screened.
  void go_freestanding(bool freestanding) { freestanding_ = freestanding && fault_.config.runtime != nullptr; }
  /// Makes sure that text drafts can be judged. Returns false if nothing can tell right from wrong.
  bool prepare_for_text(const Candidate& candidate);
  /// What keeps undefined behaviour out of the text drafts of a miscompile.
  std::string describe_guard() const { return guard_ ? guard_->description() : "the interpreter"; }

  bool admit(Candidate& candidate, const Candidate& best) override;
  bool holds(const Candidate& candidate) override { return shows_fault(candidate) && confirm_(candidate); }
  std::size_t screen_width(const Candidate& best) override;
  std::vector<bool> screen(const Candidate& best, std::span<const Candidate* const> candidates) override;
  void accepted(const Candidate& best) override;

private:
  Subject subject_of(const Candidate& candidate) const;
  bool shows_fault(const Candidate& candidate);
  bool text_miscompiles(const Subject& subject);

  CompilerRegistry& registry_;
  Fault fault_;
  std::optional<CompilerConfig> reference_;
  std::shared_ptr<const SanitizerGuard>
      guard_; ///< null if the interpreter ran the original, and so must run each draft
  std::uint64_t max_text_steps_;
  bool has_tolerated_error_; ///< the original has an `Execution::tolerated`
  std::function<bool(const Candidate&)> confirm_;
  bool freestanding_ = false;
  bool tidy_ = false;  ///< the best draws no suspicious warning, so no draft may
  bool valid_ = false; ///< the reference compiles the best, so it must compile every draft
  std::atomic<std::size_t> unscreenable_at_{SIZE_MAX}; ///< the size at which the fault last vanished in company
};

/// Holds while a user's script exits 0, by C-Vise's contract: it runs with no arguments in a fresh folder that holds
/// only the files.
class ScriptTest : public InterestingnessTest {
public:
  ScriptTest(ProcessRunner& process_runner, const ScriptReduction& script)
      : process_runner_(process_runner), script_(script) {}

  bool admit(Candidate& candidate, const Candidate& best) override;
  bool holds(const Candidate& candidate) override { return run(candidate).succeeded(); }
  ProcessResult run(const Candidate& candidate);

private:
  ProcessRunner& process_runner_;
  const ScriptReduction& script_;
};

} // namespace shakedown
