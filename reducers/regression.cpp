#include "reducers/regression.hpp"

#include "reducers/interestingness_tests.hpp"
#include "reducers/passes.hpp"

#include <algorithm>

namespace shakedown {
namespace {

class CostTest : public InterestingnessTest {
public:
  CostTest(CompilerRegistry& registry, Regression& regression) : registry_(registry), regression_(regression) {}

  bool admit(Candidate& candidate, const Candidate& best) override {
    if (!candidate.program || candidate.execution)
      return true;
    if (&candidate != &best && !best.execution)
      return regression_.metric != Metric::instructions;
    return (candidate.program->main() &&
            run_candidate(registry_.checker.process_runner(), candidate, best, regression_.subject)) ||
           &candidate == &best;
  }

  bool holds(const Candidate& candidate) override {
    if (candidate.program && is_tidy_ && !is_tidy(candidate.files[0].text, dialect_of(regression_.fresh)))
      return false;
    const std::optional<CostPair> costs = measure(candidate);
    return costs && costs->exceeds(regression_.ratio, regression_.gap) &&
           (candidate.program || !guard || guard->accepts(subject_of(candidate), {}));
  }

  void accepted(const Candidate& best) override {
    is_tidy_ = is_tidy_ || (best.program && is_tidy(best.files[0].text, dialect_of(regression_.fresh)));
    const double most = info_of(regression_.metric).ratio;
    if (const auto costs = regression_.ratio < most ? measure(best) : std::nullopt; costs && costs->base > 0)
      regression_.ratio = std::clamp(0.95 * costs->fresh / costs->base, regression_.ratio, most);
  }

  std::optional<SanitizerGuard> guard;

private:
  Subject subject_of(const Candidate& candidate) const {
    Subject subject = regression_.subject;
    subject.files = candidate.files;
    if (candidate.execution && !candidate.execution->needs_libc && regression_.base.runtime &&
        regression_.fresh.runtime)
      subject.linkage = Linkage::freestanding;
    return subject;
  }
  std::optional<CostPair> measure(const Candidate& candidate) const {
    return regression_.measure(registry_.checker, subject_of(candidate));
  }

  CompilerRegistry& registry_;
  Regression& regression_;
  bool is_tidy_ = false;
};

} // namespace

std::optional<CostPair> Regression::measure(Checker& checker, const Subject& other) const {
  const std::optional<Costing> after = cost_of(checker, fresh, other, metric);
  // Most drafts that have lost the regression show it here already.
  if (!after || compare_costs({}, *after, metric).fresh < gap)
    return std::nullopt;
  const std::optional<Costing> before = cost_of(checker, base, other, metric);
  const auto is_shared = [&](const auto& call) {
    return metric != Metric::instructions || after->calls.contains(call.first);
  };
  if (!before || before->seen != after->seen || !std::ranges::all_of(before->calls, is_shared))
    return std::nullopt;
  return compare_costs(*before, *after, metric);
}

bool Regression::shows(Checker& checker) {
  costs = measure(checker, subject).value_or(CostPair{});
  return costs.exceeds(ratio, gap);
}

Regression reduce_regression(CompilerRegistry& registry, Regression regression, const SearchOptions& options) {
  const Regression original = regression;
  // A draft that never ends costs the whole limit.
  if (regression.metric == Metric::instructions)
    regression.subject.run_seconds =
        0.1 + cost_of(registry.checker, regression.fresh, regression.subject, regression.metric)
                      .value_or(Costing{})
                      .run_seconds /
                  4;
  CostTest predicate(registry, regression);
  Search search({regression.subject.files}, options);
  const auto enter_model = [&] {
    Subject subject = regression.subject;
    subject.files = search.best().files;
    const InterpretationResult interpretation =
        read_subject(registry.checker, regression.fresh, subject, max_judged_steps / 4);
    if (interpretation.has_undefined_behaviour && subject.files[0].text == original.subject.files[0].text)
      throw Error("this is no regression: " + interpretation.reason);
    if (!interpretation.program || interpretation.has_undefined_behaviour ||
        (regression.metric == Metric::instructions && !interpretation.execution))
      return false;
    Candidate candidate =
        make_candidate(*interpretation.program, fs::path(subject.files[0].name).replace_extension(".c"));
    candidate.execution = interpretation.execution;
    candidate.profile = interpretation.profile;
    return search.offer(std::move(candidate), predicate, "import");
  };
  if (!enter_model()) {
    if (regression.metric == Metric::instructions)
      predicate.guard.emplace(registry, regression.fresh, regression.subject);
    search.run(text_passes(true), predicate, enter_model);
  }
  if (search.best().program)
    search.run(model_passes(), predicate);
  polish(search, predicate);
  regression.subject.files = search.best().files;
  regression.program = search.best().program;
  // A time is noisy, so what held once gets a little room.
  if (regression.metric == Metric::compile_time) {
    regression.ratio = 1 + (regression.ratio - 1) / 2;
    regression.gap /= 2;
  }
  return regression.shows(registry.checker) ? regression : original;
}

} // namespace shakedown
