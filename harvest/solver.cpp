#include "harvest/solver.hpp"

#include "harvest/path.hpp"

#include <algorithm>
#include <ctime>

namespace shakedown::harvest {
namespace {

/// Z3's own count of work, as a timer would depend on the machine's load. This much takes up to about 0.3 s.
constexpr unsigned work_for_one_branch = 1'500'000;
constexpr int tries_for_one_branch = 3;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// Values that keep to the path up to `step`, and leave it there.
std::optional<Slots> turn_at(z3::context& context, const Path& path, std::size_t step) {
  z3::solver solver(context, "QF_BV");
  solver.set("ctrl_c", false); // Z3 would replace the disposition of SIGINT, which can discard a pending signal
  solver.set("rlimit", work_for_one_branch);
  for (std::size_t at = 0; at <= step; ++at)
    solver.add(at < step ? path.steps[at].condition : !path.steps[at].condition);
  if (solver.check() != z3::sat)
    return std::nullopt;
  const z3::model model = solver.get_model();
  Slots slots;
  for (const auto& [key, unknown] : path.unknowns)
    if (const z3::expr value = model.eval(unknown); value.is_numeral())
      slots[key] = value.get_numeral_uint64();
  return slots;
}

} // namespace

Solver::Solver(const Subject& subject, const std::vector<const Definition*>& functions)
    : unit_(subject.unit),
      program_(import_c(subject.text + subject.unit.own_macros + keeping(functions), subject.dialect).program) {}

std::vector<std::string> Solver::solve(const Definition& function, const std::vector<SearchTrial>& trials,
                                       double seconds, double& spent) const {
  if (!program_)
    return {};
  const auto model = std::ranges::find(program_->functions, function.name,
                                       [](const Function& other) { return plain_name(other.name); });
  if (model == program_->functions.end() || !model->is_defined())
    return {};
  const double start = thread_seconds();
  const auto has_time = [&] { return thread_seconds() - start < seconds; };
  z3::context context;
  std::vector<std::pair<const SearchTrial*, Path>> paths;
  std::map<std::pair<std::uint32_t, bool>, int> tries;
  for (const SearchTrial& trial : trials)
    if (trial.end == SearchTrial::End::returned && has_time())
      for (const auto& way : paths.emplace_back(&trial, follow(context, *program_, *model, unit_, trial)).second.ways)
        tries[way] = tries_for_one_branch;
  std::vector<std::string> inputs;
  for (const bool is_own : {true, false}) // a callee's branch may lead to one of the function's own
    for (const auto& [trial, path] : paths)
      for (std::size_t at = 0; at < path.steps.size() && has_time(); ++at) {
        const Path::Step& step = path.steps[at];
        int& tried = tries[{step.node, !step.way}];
        if (step.node == 0 || model->body.contains(step.node) != is_own || tried++ >= tries_for_one_branch)
          continue;
        if (const auto slots = turn_at(context, path, at)) {
          inputs.push_back(overridden(trial->input, *slots));
          tried = tries_for_one_branch;
        }
      }
  spent += thread_seconds() - start;
  return inputs;
}

} // namespace shakedown::harvest
