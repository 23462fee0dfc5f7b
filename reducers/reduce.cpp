// The order of work: the model where it holds the program and the fault survives, the text until then.

#include "reducers/reduce.hpp"

#include "reducers/flags.hpp"
#include "reducers/interestingness_tests.hpp"
#include "reducers/passes.hpp"
#include "reducers/tokens.hpp"

#include <algorithm>
#include <format>
#include <numeric>

namespace shakedown {
namespace {

/// The same program with no function inlined into another, as if each had stayed in its own file.
Program kept_apart(Program program) {
  for (Function& function : program.functions)
    if (function.is_defined() && !function.is_static && function.name != "main" && function.attributes.empty())
      function.attributes = {"noinline", "noipa"};
  return program;
}

/// The draft without what nothing uses, if that is most of it. A compiler need then never see the whole again.
std::optional<Candidate> without_ballast(const Candidate& candidate) {
  const Proposals unused = model_passes().front().propose(candidate, {});
  std::vector<std::size_t> all(unused.count);
  std::iota(all.begin(), all.end(), 0);
  std::optional<Candidate> rest = all.empty() ? std::nullopt : unused.apply(all);
  return rest && 2 * rest->bytes() < candidate.bytes() ? rest : std::nullopt;
}

OracleResult judge_afresh(CompilerRegistry& registry, const Fault& fault, const Candidate& candidate,
                          const ReduceOptions& options) {
  Subject subject = fault.subject;
  subject.files = candidate.files;
  subject.run_seconds = std::max(subject.run_seconds, Subject{}.run_seconds);
  return ProgramOracle(registry, std::move(subject), options.good, options.retries)(fault.config);
}

class Reducer {
public:
  Reducer(CompilerRegistry& registry, const Fault& fault, const OracleResult& oracle_result,
          const ReduceOptions& options, bool careful)
      : registry_(registry), fault_(fault), careful_(careful),
        predicate_(registry, fault, oracle_result,
                   [&, careful](const Candidate& candidate) {
                     return !careful || fault.matches(judge_afresh(registry, fault, candidate, options).outcome);
                   }),
        search_({fault.subject.files}, options.search) {}

  /// Returns the route taken, in words.
  std::string run(const InterpretationResult& first_interpretation) {
    const bool has_kept_regions = mentions(search_.best().files, keep_begin);
    std::string obstacle = has_kept_regions ? "it has regions to keep" : enter_model(first_interpretation);
    if (obstacle.empty()) {
      search_.run(model_passes(), predicate_);
      return "on the program model";
    }
    if (!predicate_.prepare_for_text(search_.best()))
      return "not at all, since " + obstacle + ", and no config at hand runs it correctly";
    const bool miscompile = is_miscompile(fault_.outcome.verdict);
    const std::vector<SourceFile>& files = search_.best().files;
    if (!has_kept_regions && (!miscompile || includes_own_headers(files)))
      if (auto expanded = preprocess(registry_.checker, fault_.config, files, false); expanded && mentions(files, "#"))
        search_.offer({std::move(*expanded)}, predicate_, "preprocessing");
    search_.run(text_passes(true), predicate_, [&] { return !has_kept_regions && enter_model({}).empty(); });
    std::string text_route =
        "as text" + (miscompile ? ", guarded by " + predicate_.describe_guard() : "") + " (" + obstacle + ")";
    if (!search_.best().program) {
      polish(search_, predicate_);
      return text_route;
    }
    search_.run(model_passes(), predicate_);
    return text_route + ", and then on the program model";
  }

  const Search& search() const { return search_; }

private:
  /// Moves the search over to the model, or says what prevents it.
  std::string enter_model(InterpretationResult interpretation) {
    const bool miscompile = is_miscompile(fault_.outcome.verdict);
    Subject subject = fault_.subject;
    subject.files = search_.best().files;
    if (!interpretation.program && interpretation.reason.empty())
      interpretation = read_subject(registry_.checker, fault_.config, subject, miscompile ? max_judged_steps / 4 : 0);
    if (!interpretation.program || (miscompile && !interpretation.execution))
      return interpretation.reason;
    const std::string name = fs::path(subject.files[0].name).replace_extension(".c");
    for (const bool apart : {false, true}) {
      if (apart && subject.files.size() == 1)
        break;
      Candidate candidate = make_candidate(apart ? kept_apart(*interpretation.program) : *interpretation.program, name);
      candidate.execution = interpretation.execution;
      candidate.profile = interpretation.profile;
      if (miscompile && !careful_) {
        predicate_.go_freestanding(true);
        const std::optional<Candidate> lean = without_ballast(candidate);
        if ((lean && search_.offer(*lean, predicate_, "import")) || search_.offer(candidate, predicate_, "import"))
          return "";
      }
      predicate_.go_freestanding(false);
      if (search_.offer(candidate, predicate_, "import"))
        return "";
    }
    return "the fault vanishes when the program is imported";
  }

  CompilerRegistry& registry_;
  const Fault& fault_;
  bool careful_;
  FaultTest predicate_;
  Search search_;
};

} // namespace

void polish(Search& search, InterestingnessTest& predicate) {
  Candidate candidate{search.best().files};
  if (search.best().program || mentions(candidate.files, keep_begin))
    return;
  for (SourceFile& file : candidate.files)
    file.text = reformatted(file.text);
  search.offer(std::move(candidate), predicate, "formatting");
}

Reduction reduce(CompilerRegistry& registry, const CompilerConfig& config, const Subject& subject,
                 const OracleResult& oracle_result, const ReduceOptions& options) {
  Fault fault = make_fault(config, subject, oracle_result, options.retries);
  // The proof holds without these flags, and a smaller program must not come to need them.
  if (const Arguments known = select_flags(config.flags, FlagProperty::keeps_semantics);
      known != config.flags && !oracle_result.mismatch && is_miscompile(fault.outcome.verdict) &&
      fault.matches(fault.check(registry.checker, config.with_flags(known))))
    fault.config = config.with_flags(known);
  fault.prefer_emulator(registry.checker);
  if (!is_miscompile(fault.outcome.verdict)) {
    Fault unlinked = fault;
    unlinked.subject.linkage = Linkage::none;
    if (fault.outcome.verdict == Verdict::compiler_hang ||
        fault.matches(unlinked.check(registry.checker, fault.config)))
      fault = std::move(unlinked);
  } else if (!fault.config.runtime) {
    try {
      registry.runtimes.attach(fault.config);
    } catch (const Error&) {
      fault.config.runtime.reset(); // it only saves time
    }
  }

  Reduction result{fault,
                   oracle_result.basis,
                   "not at all, since no smaller program could be confirmed",
                   {},
                   oracle_result.reference};
  result.mismatch = oracle_result.mismatch;
  result.original_tokens = result.tokens = Candidate{subject.files}.tokens();
  // The quick way links without the C library, and asks no second opinion. If its result does not stand, go again
  // and judge every step afresh.
  for (const bool careful : {false, true}) {
    Reducer reducer(registry, fault, oracle_result, options, careful);
    const std::string route = reducer.run(oracle_result.interpretation);
    const Candidate& best = reducer.search().best();
    result.calls += reducer.search().calls();
    Subject small = fault.subject;
    small.files = best.files;
    const OracleResult confirmed = judge_afresh(registry, fault, best, options);
    if (const std::optional<Execution>& first = oracle_result.interpretation.execution;
        first && first->tolerated && confirmed.interpretation.has_undefined_behaviour)
      throw Error("this is no miscompile, as the failure needs " +
                  describe(*first->tolerated, *oracle_result.interpretation.program));
    if (!fault.matches(confirmed.outcome))
      continue;
    small.run_seconds = confirmed.run_seconds;
    result = {{fault.config, std::move(small), confirmed.outcome, confirmed.expected, options.retries},
              confirmed.basis,
              route,
              best.program,
              confirmed.reference,
              result.original_tokens,
              best.tokens(),
              result.calls,
              confirmed.mismatch};
    break;
  }
  reduce_flags(registry.checker, result.fault);
  return result;
}

std::uint64_t reduce_with_script(CompilerRegistry& registry, std::vector<SourceFile> files,
                                 const ScriptReduction& script, const SearchOptions& options) {
  ScriptTest predicate(registry.checker.process_runner(), script);
  Search search({std::move(files)}, options);
  if (const ProcessResult first = predicate.run(search.best()); !first.succeeded())
    throw Error(std::format(
        "the test does not find the files interesting as they are: it {}.\n"
        "It runs with no arguments in a fresh folder that holds only the files, so it must name them by "
        "relative paths, and all else by absolute ones.{}{}",
        first.end == ProcessResult::End::timed_out ? "timed out" : std::format("exited with {}", first.code),
        first.out.empty() && first.err.empty() ? "" : " It said:\n", excerpt(first.out + first.err)));
  const auto enter_model = [&] {
    const std::vector<SourceFile>& best = search.best().files;
    if (!script.is_c || !script.reader || best.size() > 1 || mentions(best, keep_begin))
      return false;
    const InterpretationResult interpretation = read_subject(registry.checker, *script.reader, {best}, 0);
    return interpretation.program &&
           search.offer(make_candidate(*interpretation.program, best[0].name), predicate, "import");
  };
  if (!enter_model())
    search.run(text_passes(script.is_c), predicate, enter_model);
  if (search.best().program) {
    search.run(model_passes(), predicate);
    // The script may like what the model would not write.
    search.run(text_passes(true), predicate);
  }
  if (script.is_c)
    polish(search, predicate);
  return search.calls() + 1;
}

} // namespace shakedown
