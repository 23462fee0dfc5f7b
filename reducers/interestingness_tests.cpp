#include "reducers/interestingness_tests.hpp"

#include "program/printer.hpp"

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

constexpr std::size_t max_screened_bytes = 3000, max_screened = 24;
constexpr std::uint64_t steps_for_a_profile = 20'000'000;

} // namespace

bool run_candidate(ProcessRunner& process_runner, Candidate& candidate, const Candidate& best, const Subject& subject) {
  if (candidate.execution)
    return true;
  // An edit seldom makes a program run much longer, unless for ever.
  const std::uint64_t steps = best.execution        ? best.execution->steps * 3 / 2 + 20'000
                              : &candidate == &best ? max_judged_steps
                                                    : steps_for_a_profile;
  InterpretationResult interpretation = interpret(process_runner, candidate.program, subject, steps);
  candidate.execution = std::move(interpretation.execution);
  candidate.profile = std::move(interpretation.profile);
  return candidate.execution && (!candidate.execution->tolerated || !best.execution || best.execution->tolerated);
}

FaultTest::FaultTest(CompilerRegistry& registry, Fault fault, const OracleResult& oracle_result,
                     std::function<bool(const Candidate&)> confirm)
    : registry_(registry), fault_(std::move(fault)), reference_(oracle_result.reference), guard_(oracle_result.guard),
      max_text_steps_(steps_for_a_profile +
                      (oracle_result.interpretation.execution ? 2 * oracle_result.interpretation.execution->steps : 0)),
      has_tolerated_error_(oracle_result.interpretation.execution && oracle_result.interpretation.execution->tolerated),
      confirm_(std::move(confirm)) {}

Subject FaultTest::subject_of(const Candidate& candidate) const {
  Subject subject{candidate.files, fault_.subject.linkage, fault_.subject.arguments, fault_.subject.input,
                  fault_.subject.run_seconds};
  if (candidate.execution && is_miscompile(fault_.outcome.verdict)) {
    // Every success with a hang costs the whole limit. The result is confirmed with the full one.
    subject.run_seconds = run_limit(candidate.execution->steps) - 0.9;
    if (freestanding_ && !candidate.execution->needs_libc)
      subject.linkage = Linkage::freestanding;
  }
  if (fault_.outcome.verdict == Verdict::compiler_hang)
    subject.compile_seconds = std::max(registry_.checker.compile_limit(subject) / 8, 0.5);
  return subject;
}

bool FaultTest::prepare_for_text(const Candidate& candidate) {
  const Subject subject = subject_of({candidate.files});
  if (is_miscompile(fault_.outcome.verdict))
    return reference_.has_value();
  for (const CompilerConfig& reference_compiler :
       reference_ ? std::vector{*reference_}
                  : registry_.reference_compilers(fault_.config, is_cpp(fault_.config, candidate.files)))
    if (!valid_ && registry_.checker.build(reference_compiler, subject).outcome.verdict == Verdict::pass) {
      valid_ = true;
      reference_ = reference_compiler;
    }
  return true;
}

bool FaultTest::admit(Candidate& candidate, const Candidate& best) {
  if (!candidate.program)
    return true;
  ProcessRunner& process_runner = registry_.checker.process_runner();
  if (is_miscompile(fault_.outcome.verdict))
    return run_candidate(process_runner, candidate, best, fault_.subject) &&
           expected_of(*candidate.execution).exit_status == fault_.expected.value().exit_status &&
           (fault_.config.target->has_libc || !candidate.execution->needs_libc);
  // A program that ran as it should keeps doing so, for as long as it has a `main`.
  return !candidate.program->main() || (!best.execution && &candidate != &best) ||
         run_candidate(process_runner, candidate, best, fault_.subject) || &candidate == &best;
}

bool FaultTest::text_miscompiles(const Subject& subject) {
  const Binary binary = registry_.checker.build(fault_.config, subject);
  if (binary.outcome.verdict != Verdict::pass)
    return false;
  const Outcome right = registry_.checker.check(reference_.value(), subject);
  if (right.verdict != Verdict::pass || right.seen.exit_status != fault_.expected.value().exit_status)
    return false;
  Outcome outcome = registry_.checker.run(fault_.config, binary, subject, right.seen);
  if (outcome.verdict == Verdict::pass && fault_.retries > 0)
    outcome = fault_.check(registry_.checker, fault_.config, subject, right.seen);
  if (!fault_.matches(outcome))
    return false;
  // The interpreter, where it gets far enough, sees what sanitizers miss.
  const InterpretationResult interpretation = read_subject(registry_.checker, fault_.config, subject, max_text_steps_);
  if (interpretation.execution)
    return is_same_run(expected_of(*interpretation.execution), right.seen) &&
           (!interpretation.execution->tolerated || has_tolerated_error_);
  return guard_ && !interpretation.has_undefined_behaviour &&
         guard_->accepts(subject, right.seen, fault_.expected.value());
}

bool FaultTest::shows_fault(const Candidate& candidate) {
  Subject subject = subject_of(candidate);
  const Verdict verdict = fault_.outcome.verdict;
  if (candidate.program && tidy_ && !is_tidy(candidate.files[0].text, dialect_of(fault_.config)))
    return false;
  if (is_miscompile(verdict))
    return candidate.program ? fault_.matches(fault_.check(registry_.checker, fault_.config, subject,
                                                           expected_of(candidate.execution.value())))
                             : text_miscompiles(subject);
  if (!fault_.matches(fault_.check(registry_.checker, fault_.config, subject, {})))
    return false;
  const bool must_be_valid =
      verdict == Verdict::rejects_valid || verdict == Verdict::link_failure || (valid_ && !candidate.program);
  subject.compile_seconds = 0;
  return !must_be_valid || registry_.checker.build(reference_.value(), subject).outcome.verdict == Verdict::pass;
}

std::size_t FaultTest::screen_width(const Candidate& best) {
  const std::size_t bytes = best.bytes();
  if (!freestanding_ || !best.execution || best.execution->needs_libc || fault_.retries > 0 ||
      !is_miscompile(fault_.outcome.verdict) || bytes > max_screened_bytes || bytes > unscreenable_at_ / 4 * 3)
    return 1;
  return std::min(max_screened, 3 * max_screened_bytes / bytes);
}

/// Compiles the drafts as one file and runs each in a process of its own. The best goes along as a control: if it
/// does not fail in company, the others' passing says nothing.
std::vector<bool> FaultTest::screen(const Candidate& best, std::span<const Candidate* const> candidates) {
  std::vector<bool> remaining(candidates.size(), true);
  std::string source, table;
  for (std::size_t at = 0; at <= candidates.size(); ++at) {
    const Candidate& candidate = at < candidates.size() ? *candidates[at] : best;
    const std::string prefix = std::format("p{}_", at);
    source += candidate.execution.value().needs_libc ? "" : print(*candidate.program, prefix).text;
    table += candidate.execution.value().needs_libc ? "0, " : "(void (*)(void))" + prefix + "main, ";
  }
  const Binary binary = registry_.checker.build(
      fault_.config,
      {.files = {{best.files[0].name, source + "void (*const sd_programs[])(void) = {" + table + "};\n"}},
       .linkage = Linkage::selector,
       .input = "0"});
  const auto fails = [&](const Candidate& candidate, std::size_t number) {
    const Subject subject{.files = {},
                          .input = std::string(1, static_cast<char>(number)),
                          .run_seconds = subject_of(candidate).run_seconds};
    return fault_.matches(
        registry_.checker.run(fault_.config, binary, subject, expected_of(candidate.execution.value())));
  };
  if (binary.outcome.verdict != Verdict::pass)
    return remaining;
  if (!fails(best, candidates.size())) {
    unscreenable_at_ = best.bytes();
    return remaining;
  }
  for (std::size_t at = 0; at < candidates.size(); ++at)
    remaining[at] = candidates[at]->execution.value().needs_libc || fails(*candidates[at], at);
  return remaining;
}

void FaultTest::accepted(const Candidate& best) {
  if (best.program && !tidy_)
    tidy_ = is_tidy(best.files[0].text, dialect_of(fault_.config));
}

/// The interpreter only advises here. It spares the script drafts that have gained undefined behaviour.
bool ScriptTest::admit(Candidate& candidate, const Candidate& best) {
  if (!candidate.program || !candidate.program->main() || (!best.execution && &candidate != &best))
    return true;
  return run_candidate(process_runner_, candidate, best, {}) || &candidate == &best;
}

ProcessResult ScriptTest::run(const Candidate& candidate) {
  const TempDirectory directory = process_runner_.make_temp_directory(),
                      temporary = process_runner_.make_temp_directory();
  for (const SourceFile& file : candidate.files)
    write_file(directory / file.name, file.text);
  ProcessResult finished = process_runner_.run({.words = script_.command,
                                                .directory = directory.path(),
                                                .temporary = temporary.path(),
                                                .seconds = script_.seconds,
                                                .limit_memory = false,
                                                .is_users = true});
  if (script_.on_exit && finished.end == ProcessResult::End::exited)
    script_.on_exit(finished.code, candidate.files);
  return finished;
}

} // namespace shakedown
