#include "oracles/program_oracle.hpp"

#include "oracles/diagnostics.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <format>
#include <ranges>

namespace shakedown {
namespace {

/// Once one reference has timed out, the others get this share of the timeout.
constexpr double shortened_timeout_share = 0.1;

void give_up(OracleResult& oracle_result, std::string cause) {
  oracle_result.outcome.verdict = Verdict::not_run;
  oracle_result.outcome.detail = std::move(cause);
  oracle_result.mismatch.reset();
}

void blame_program(OracleResult& oracle_result, std::string rule) {
  oracle_result.interpretation.has_undefined_behaviour = true;
  give_up(oracle_result, std::move(rule));
}

Evidence list_results(const CompilerConfig& config, const Outcome& outcome, const std::vector<ReferenceRun>& runs) {
  Evidence evidence;
  evidence.add_result(config, outcome);
  for (const ReferenceRun& run : runs)
    evidence.add_result(run.config, run.outcome);
  return evidence;
}

} // namespace

std::vector<CompilerConfig> ProgramOracle::get_references(const CompilerConfig& config) {
  return good_ ? std::vector{*good_} : registry_.reference_compilers(config, is_cpp(config, subject_.files));
}

/// The user's good config is trusted, whichever compiler it has.
bool ProgramOracle::is_independent(const CompilerConfig& config, const CompilerConfig& reference) const {
  return good_ || !is_same_compiler(config, reference);
}

InterpretationResult ProgramOracle::read_program(const CompilerConfig& config) {
  const auto units = preprocess_c(registry_.checker, config, subject_);
  static_assert(std::has_unique_object_representations_v<DataModel>);
  std::uint64_t key = hash_bytes({reinterpret_cast<const char*>(&config.model), sizeof config.model},
                                 hash_bytes(config.target->name, static_cast<std::uint64_t>(config.c_standard)));
  for (const SourceFile& unit : units ? std::span(*units) : std::span<const SourceFile>())
    key = hash_bytes(unit.text, key);
  const std::scoped_lock lock(mutex_);
  if (const auto known = interpretations_.find(key); known != interpretations_.end())
    return known->second;
  InterpretationResult interpretation =
      read_preprocessed(registry_.checker.process_runner(), config, units, subject_, max_judged_steps);
  if (interpretation.exceeds_limits)
    log(std::format("{}; running the program under reference compilers, for up to {}", interpretation.reason,
                    format_duration(subject_.run_seconds)));
  return interpretations_[key] = std::move(interpretation);
}

std::vector<ReferenceRun> ProgramOracle::run_references(const CompilerConfig& config) {
  const bool cpp = is_cpp(config, subject_.files);
  const std::scoped_lock lock(mutex_);
  Subject subject = subject_;
  std::vector<ReferenceRun> runs;
  const auto add_run = [&](const CompilerConfig& reference) {
    auto known = reference_runs_.find(reference.label());
    if (known == reference_runs_.end())
      known =
          reference_runs_
              .emplace(reference.label(),
                       run_reference(registry_.checker, good_ ? reference : make_permissive(reference, cpp), subject))
              .first;
    if (runs.emplace_back(known->second).outcome.verdict == Verdict::run_hang)
      subject.run_seconds = subject_.run_seconds * shortened_timeout_share;
  };
  const auto has_independent_run = [&] {
    return std::ranges::any_of(runs, [&](const ReferenceRun& run) {
      return run.has_run() && !run.ignores_attribute && is_independent(config, run.config);
    });
  };
  std::ranges::for_each(get_references(config), add_run);
  if (good_ || has_independent_run())
    return runs;
  // The program may need an extension that only this family has.
  for (const CompilerConfig& release : registry_.releases(config, cpp) | std::views::reverse)
    if (is_independent(config, release) && !has_independent_run())
      add_run(release.with_flags(Arguments{"-O0"} + registry_.get_dialect_flags(config, cpp)));
  return runs;
}

std::shared_ptr<const SanitizerGuard> ProgramOracle::get_guard(const CompilerConfig& config, double run_seconds) {
  const Arguments flags = registry_.get_dialect_flags(config, is_cpp(config, subject_.files));
  const std::scoped_lock lock(mutex_);
  auto& guard = guards_[std::format("{} {} {}", config.target->name, family_name(config.family), join_words(flags))];
  Subject subject = subject_;
  subject.run_seconds = run_seconds;
  if (!guard)
    guard = std::make_shared<const SanitizerGuard>(registry_, config, subject);
  return guard;
}

Subject ProgramOracle::get_run_subject(const OracleResult& oracle_result) const {
  Subject subject = subject_;
  subject.run_seconds = 2 * oracle_result.run_seconds;
  return subject;
}

Outcome ProgramOracle::run_config(const CompilerConfig& config, const Binary& binary,
                                  const OracleResult& oracle_result) {
  const Subject subject = get_run_subject(oracle_result);
  Outcome outcome = registry_.checker.run(config, binary, subject, oracle_result.expected);
  for (int tries = 0; tries < retries_ && outcome.verdict == Verdict::pass; ++tries)
    outcome = registry_.checker.check(config, subject, oracle_result.expected);
  return outcome;
}

/// Whether the failure is not shown to remain without `flags`, which are some of the config's.
bool ProgramOracle::needs_flags(const CompilerConfig& config, const Arguments& flags,
                                const OracleResult& oracle_result) {
  if (flags.empty())
    return false;
  const std::vector<std::vector<std::string>> removed = flag_groups(flags);
  Arguments others;
  for (const Arguments& group : flag_groups(config.flags))
    if (!std::ranges::contains(removed, group))
      others.append_range(group);
  const CompilerConfig plain = config.with_flags(others);
  const Verdict verdict = oracle_result.outcome.verdict;
  if (!is_miscompile(verdict))
    return registry_.checker.build(plain, subject_).outcome.verdict != verdict;
  for (int tries = 0; tries <= retries_; ++tries)
    if (registry_.checker.check(plain, get_run_subject(oracle_result), oracle_result.expected).verdict == verdict)
      return false;
  return true;
}

/// Gives up on a failure that needs a flag with `property`. The user's good config may vouch for that flag.
bool ProgramOracle::is_excused(const CompilerConfig& config, FlagProperty property, OracleResult& oracle_result) {
  Arguments flags = select_flags(config.flags, property);
  std::erase_if(flags, [&](const std::string& flag) { return good_ && std::ranges::contains(good_->flags, flag); });
  if (!needs_flags(config, flags, oracle_result))
    return false;
  give_up(oracle_result, std::format("it fails only with {}, {}", join_words(flags),
                                     property == FlagProperty::calling_convention
                                         ? "a calling convention that the libraries do not share"
                                         : "which leaves no floating point or vectors"));
  return true;
}

/// Why the flags that a wrong run needs keep it from being a proof, if they do.
std::optional<std::string> ProgramOracle::find_unproven_flags(const CompilerConfig& config,
                                                              const OracleResult& oracle_result) {
  // `is_excused` has dealt with calling conventions.
  const Arguments unknown =
      remove_flags(remove_flags(config.flags, FlagProperty::keeps_semantics), FlagProperty::calling_convention);
  if (needs_flags(config, unknown, oracle_result))
    return std::format("it fails only with {}, which is not known to keep the language's meaning", join_words(unknown));
  // A bare machine reports an instruction that it lacks as it does any other fault.
  Arguments cpu_flags = select_flags(config.flags, FlagProperty::selects_cpu);
  std::erase_if(cpu_flags, [&](const std::string& flag) { return std::ranges::contains(config.target->flags, flag); });
  if (config.target->memory && oracle_result.outcome.verdict != Verdict::wrong_code &&
      needs_flags(config, cpu_flags, oracle_result))
    return std::format("it fails only with {}, whose instructions the target's CPU may lack", join_words(cpu_flags));
  return std::nullopt;
}

/// A compiler may reject a program that is invalid, or that uses an extension which it lacks.
void ProgramOracle::confirm_validity(const CompilerConfig& config, OracleResult& oracle_result) {
  Subject subject = subject_;
  if (oracle_result.outcome.verdict != Verdict::link_failure)
    subject.linkage = Linkage::none;
  Evidence evidence;
  evidence.add_result(config, oracle_result.outcome);
  bool is_unanimous = true;
  for (const CompilerConfig& reference : get_references(config)) {
    const Outcome outcome = registry_.checker.build(reference, subject).outcome;
    is_unanimous &= outcome.verdict == Verdict::pass;
    if (outcome.verdict != Verdict::pass) {
      evidence.add_result(reference, outcome);
      continue;
    }
    evidence.results.push_back(reference.label() + ": built it");
    if (!oracle_result.reference || is_independent(config, reference))
      oracle_result.reference = reference;
  }
  if (!oracle_result.reference)
    return give_up(oracle_result,
                   std::format("it does not {}{}:\n{}{}", subject.linkage == Linkage::none ? "compile" : "link",
                               good_ ? " under the good config either" : "", excerpt(oracle_result.outcome.errors),
                               toolchain_advice(config)));
  if (oracle_result.outcome.verdict != Verdict::rejects_valid && oracle_result.outcome.verdict != Verdict::link_failure)
    return;
  // The toolchain may be broken, as when its linker is too old for its LTO objects.
  subject.files = {{is_cpp(config, subject.files) ? "empty.cpp" : "empty.c", "int main(void) { return 0; }\n"}};
  if (const Outcome empty = registry_.checker.build(config, subject).outcome; empty.verdict != Verdict::pass)
    return give_up(oracle_result, "the config cannot build an empty program either:\n" + excerpt(empty.errors));
  const Arguments unknown = remove_flags(config.flags, FlagProperty::keeps_semantics) +
                            select_flags(config.flags, FlagProperty::rejects_programs);
  if (needs_flags(config, unknown, oracle_result))
    evidence.found.push_back(
        std::format("it fails only with {}, which may rightly refuse a valid program", join_words(unknown)));
  else if (is_unanimous && is_independent(config, *oracle_result.reference))
    return;
  else
    evidence.found.emplace_back("the program may be invalid, or use an extension");
  oracle_result.mismatch = std::move(evidence);
}

OracleResult ProgramOracle::judge_build(const CompilerConfig& config, Outcome outcome) {
  OracleResult oracle_result{std::move(outcome)};
  const Verdict verdict = oracle_result.outcome.verdict;
  const bool is_rejected = verdict == Verdict::rejects_valid || verdict == Verdict::link_failure;
  if (find_undefined_symbol(oracle_result.outcome) == "main")
    give_up(oracle_result, "it compiles, but has no main to run");
  else if (is_rejected ? !is_excused(config, FlagProperty::no_float_registers, oracle_result)
                       : good_ && is_failure(verdict))
    confirm_validity(config, oracle_result);
  return oracle_result;
}

/// The interpreter is the first suspect.
void ProgramOracle::confirm_interpreter(const CompilerConfig& config, OracleResult& oracle_result) {
  Subject subject = subject_;
  subject.run_seconds = oracle_result.run_seconds;
  std::vector<Outcome> dissent;
  for (const CompilerConfig& reference_compiler : get_references(config)) {
    const CompilerConfig reference = good_ ? reference_compiler : make_permissive(reference_compiler, false);
    Outcome outcome = registry_.checker.check(reference, subject, oracle_result.expected);
    if (outcome.verdict == Verdict::pass) {
      oracle_result.reference = reference;
      return;
    }
    if (good_)
      return give_up(oracle_result,
                     std::format("the good config {} is wrong too: {}", reference.label(), outcome.summary()));
    if (is_miscompile(outcome.verdict))
      dissent.push_back(std::move(outcome));
  }
  // The references may follow a flag that the interpreter does not.
  if (!oracle_result.mismatch && dissent.size() >= 2 && dissent[0].verdict == dissent[1].verdict &&
      dissent[0].seen == dissent[1].seen)
    give_up(oracle_result,
            "internal error: GCC and Clang at -O0 agree with each other against shakedown's interpreter");
}

void ProgramOracle::judge_by_interpreter(const CompilerConfig& config, const Binary& binary, bool provisional,
                                         OracleResult& oracle_result) {
  const Execution& execution = *oracle_result.interpretation.execution;
  if (execution.needs_libc && !config.target->has_libc)
    return give_up(
        oracle_result,
        std::format("it needs more of the C library than the target {} has, which is exit, abort, puts, putchar, "
                    "mem*, strcmp, strlen, and printf with no flag or width; and main gets no arguments",
                    config.target->name));
  const std::string tolerated =
      execution.tolerated ? describe(*execution.tolerated, *oracle_result.interpretation.program) : "";
  oracle_result.expected = expected_of(execution);
  oracle_result.basis = execution.tolerated ? "shakedown's interpreter, overlooking " + tolerated
                                            : "shakedown's interpreter, which also finds no undefined behaviour";
  oracle_result.run_seconds = run_limit(execution.steps);
  oracle_result.outcome = run_config(config, binary, oracle_result);
  if (!is_miscompile(oracle_result.outcome.verdict) ||
      is_excused(config, FlagProperty::calling_convention, oracle_result))
    return;
  if (execution.tolerated && !provisional)
    return blame_program(oracle_result, tolerated);
  if (const std::optional<std::string> cause = find_unproven_flags(config, oracle_result)) {
    oracle_result.mismatch = list_results(config, oracle_result.outcome, {});
    oracle_result.mismatch->results.push_back("shakedown's interpreter: " +
                                              Outcome{.seen = *oracle_result.expected}.summary());
    oracle_result.mismatch->found = {*cause};
    oracle_result.mismatch->ruled_out = {"undefined behaviour, by the interpreter"};
  }
  confirm_interpreter(config, oracle_result);
}

/// `oracle_result.outcome` is the config's run. `runs` have the independent references first.
void ProgramOracle::compare_with_references(const CompilerConfig& config, const std::vector<ReferenceRun>& runs,
                                            OracleResult& oracle_result) {
  Outcome& outcome = oracle_result.outcome;
  Evidence evidence = list_results(config, outcome, runs);
  std::vector<const ReferenceRun*> differing;
  std::vector<std::string> agreeing;
  bool has_independent_agreement = false;
  for (const ReferenceRun& run : runs) {
    if (!run.is_repeatable) {
      evidence.found.push_back(std::format("under {} the result changes from run to run", run.config.label()));
    } else if (run.has_run() && is_same_result(run.outcome, outcome)) {
      agreeing.push_back(run.config.label());
      has_independent_agreement |= is_independent(config, run.config);
    } else if (run.has_run() && !run.ignores_attribute) {
      differing.push_back(&run);
    }
  }
  const auto finished =
      std::ranges::find(differing, Verdict::pass, [](const ReferenceRun* run) { return run->outcome.verdict; });
  const bool has_exited = is_same_result(outcome, {.seen = outcome.seen});
  const bool is_abnormal = !has_exited || outcome.seen.exit_status == abort_status;

  if (finished != differing.end()) {
    oracle_result.expected = (*finished)->outcome.seen;
    oracle_result.reference = (*finished)->config;
    oracle_result.basis = oracle_result.reference->label();
    outcome.verdict = has_exited ? Verdict::wrong_code : outcome.verdict;
    if (is_excused(config, FlagProperty::calling_convention, oracle_result))
      return;
    if (const std::optional<std::string> cause = find_unproven_flags(config, oracle_result))
      evidence.found.push_back(*cause);
    else
      gather_evidence(registry_,
                      {config, get_run_subject(oracle_result), outcome, *oracle_result.expected, *oracle_result.guard},
                      evidence);
  } else if (!std::ranges::all_of(runs, &ReferenceRun::is_repeatable)) {
    return give_up(oracle_result, "its result changes from run to run");
  } else if (!differing.empty() && has_exited) {
    oracle_result.expected = outcome.seen;
    oracle_result.reference = config;
    oracle_result.basis = config.label();
    oracle_result.failing_reference = differing[0]->config;
    outcome = differing[0]->outcome;
    gather_evidence(registry_,
                    {*oracle_result.failing_reference, get_run_subject(oracle_result), outcome, *oracle_result.expected,
                     *oracle_result.guard},
                    evidence);
  } else if (has_independent_agreement && has_exited) {
    oracle_result.expected = outcome.seen;
    oracle_result.basis = std::format("{}, with {} to guard against undefined behaviour", join(agreeing, " and "),
                                      oracle_result.guard->description());
    outcome.verdict = Verdict::pass;
    return;
  } else if (!has_independent_agreement && differing.empty() && is_abnormal) {
    // Tests check themselves by aborting, so this one may show a fault that the compiler has at -O0 too.
    oracle_result.expected = Expected{.output = outcome.seen.output};
    oracle_result.basis = "the assumption that the program should end normally";
    outcome.verdict = has_exited ? Verdict::wrong_code : outcome.verdict;
    evidence.found = std::vector<std::string>{"no other compiler can run the program"} +
                     oracle_result.guard->get_unconfirmed_reports();
    evidence.ruled_out = oracle_result.guard->get_passed_checks();
  } else {
    evidence.found = oracle_result.guard->get_unconfirmed_reports();
    return give_up(oracle_result,
                   std::format("no reference result, as {}:\n{}",
                               has_exited ? "no other compiler can run the program" : "the references fail too",
                               evidence.format()));
  }
  if (!evidence.program_fault.empty())
    return blame_program(oracle_result, evidence.program_fault);
  oracle_result.mismatch = std::move(evidence);
}

void ProgramOracle::judge_by_references(const CompilerConfig& config, const Binary& binary,
                                        OracleResult& oracle_result) {
  std::vector<ReferenceRun> runs = run_references(config);
  std::ranges::stable_partition(runs, [&](const ReferenceRun& run) { return run.config.family != config.family; });
  bool has_ended = false;
  oracle_result.run_seconds = 1;
  for (const ReferenceRun& run : runs)
    if (run.has_run() && run.outcome.verdict != Verdict::run_hang) {
      has_ended = true;
      oracle_result.run_seconds = std::max(oracle_result.run_seconds, 1 + 10 * run.outcome.run_seconds);
      if (!oracle_result.expected && run.outcome.verdict == Verdict::pass && !run.ignores_attribute &&
          run.is_repeatable)
        oracle_result.expected = run.outcome.seen;
    }
  const auto hung =
      std::ranges::find(runs, Verdict::run_hang, [](const ReferenceRun& run) { return run.outcome.verdict; });
  const bool is_endless = !has_ended && hung != runs.end();

  oracle_result.guard = get_guard(config, is_endless ? shortened_timeout_share : oracle_result.run_seconds);
  if (const std::string& report = oracle_result.guard->get_confirmed_report(); !report.empty())
    return blame_program(oracle_result, "undefined behaviour: " + report);
  if (is_endless)
    return give_up(oracle_result,
                   std::format("the program does not terminate: at -O0 it timed out after {} of CPU time "
                               "(--run-timeout). The interpreter stopped at {}",
                               format_duration(subject_.run_seconds), oracle_result.interpretation.reason));
  oracle_result.outcome = run_config(config, binary, oracle_result);
  if (oracle_result.outcome.verdict == Verdict::pass || is_miscompile(oracle_result.outcome.verdict))
    compare_with_references(config, runs, oracle_result);
}

OracleResult ProgramOracle::operator()(const CompilerConfig& config, bool provisional) {
  Binary binary = registry_.checker.build(config, subject_);
  for (int tries = 0; tries < retries_ && binary.outcome.verdict == Verdict::pass; ++tries)
    binary = registry_.checker.build(config, subject_);
  if (binary.outcome.verdict != Verdict::pass || subject_.linkage == Linkage::none)
    return judge_build(config, binary.outcome);

  OracleResult oracle_result{.interpretation = read_program(config)};
  if (oracle_result.interpretation.execution)
    judge_by_interpreter(config, binary, provisional, oracle_result);
  else if (oracle_result.interpretation.has_undefined_behaviour)
    give_up(oracle_result, oracle_result.interpretation.reason);
  else
    judge_by_references(config, binary, oracle_result);
  return oracle_result;
}

} // namespace shakedown
