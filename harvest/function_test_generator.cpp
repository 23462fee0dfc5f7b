#include "harvest/function_test_generator.hpp"

#include "harvest/boundaries.hpp"

#include <algorithm>
#include <format>

namespace shakedown::harvest {
namespace {

/// Shares of a function's time.
constexpr double first_search = 0.7, each_solving = 0.15, each_later_search = 0.1;
constexpr int max_solver_rounds = 4;
constexpr std::size_t max_reasons = 5;

std::vector<std::string> extra_parameters(const Unit& unit, const Definition& function) {
  std::vector<std::string> names;
  for (const unsigned root : function.roots)
    names.push_back(name_of(unit, unit.roots[root]));
  for (const unsigned stand_in : function.doubles)
    names.push_back(unit.doubles[stand_in].name + "()");
  return names;
}

} // namespace

std::string place_of(const Site& site) {
  return std::format("{}:{}", fs::path(site.file).filename().string(), site.line);
}

std::set<unsigned> FunctionTestGenerator::own_branches(const SearchTrial& trial) const {
  std::set<unsigned> own;
  for (const unsigned branch : trial.branches)
    if (trial.end == SearchTrial::End::returned && branch >= function_.first_branch && branch < function_.end_branch)
      own.insert(branch);
  return own;
}

bool FunctionTestGenerator::is_covered() const {
  std::set<unsigned> covered;
  for (const SearchTrial& trial : found_.trials)
    covered.merge(own_branches(trial));
  return covered.size() == function_.end_branch - function_.first_branch;
}

void FunctionTestGenerator::search(const Searcher& searcher, std::size_t number,
                                   const std::function<const Solver&()>& solver, const std::vector<Slots>& examples,
                                   const SearchBudget& budget) {
  SearchRequest search_request{.seconds = budget.seconds * first_search,
                               .seed = hash_bytes(function_.name, budget.seed),
                               .extras = record_.cases.empty() ? budget.extras : 0};
  for (const Case& stored : record_.cases)
    search_request.stored.push_back(stored.input);
  std::ranges::transform(examples, std::back_inserter(search_request.seeds), input_of);
  std::ranges::transform(boundary_inputs(subject_.unit, function_, budget.strength, search_request.seed),
                         std::back_inserter(search_request.seeds), input_of);
  found_ = searcher.search(number, search_request);

  double spent = found_.cpu_seconds;
  std::set<std::string> solved;
  for (int round = 0; round < max_solver_rounds && !is_covered() && (round == 0 || spent < budget.seconds); ++round) {
    std::vector<std::string> inputs = solver().solve(function_, found_.trials, budget.seconds * each_solving, spent);
    std::erase_if(inputs, [&](const std::string& input) { return !solved.insert(input).second; });
    if (inputs.empty())
      break;
    search_request.seeds = std::move(inputs);
    for (const SearchTrial& trial : found_.trials)
      search_request.seeds.push_back(trial.input);
    search_request.seconds = budget.seconds * each_later_search;
    ++search_request.seed;
    Found later = searcher.search(number, search_request);
    spent += later.cpu_seconds;
    if (!later.trials.empty())
      found_.trials = std::move(later.trials);
  }
  record_.cpu_seconds = spent;
  for (const SearchTrial& trial : found_.trials)
    candidates_.push_back({&function_, invert(subject_.unit, function_, trial),
                           trial.end == SearchTrial::End::returned ? "" : place_of(trial.where) + ": " + trial.why});
}

bool FunctionTestGenerator::is_sound(std::size_t trial) const { return candidates_[trial].objection.empty(); }

void FunctionTestGenerator::settle_stored(std::set<unsigned>& covered) {
  // The search reports on them first, and in order.
  for (std::size_t at = 0; at < record_.cases.size(); ++at) {
    if (at >= found_.trials.size() || found_.trials[at].purpose != "stored") {
      compare(record_, record_.cases[at], {.why_gone = "it could not be run"});
      continue;
    }
    compare(record_, record_.cases[at], {is_sound(at) ? candidates_[at].test : Case{}, candidates_[at].objection});
    if (is_sound(at))
      covered.merge(own_branches(found_.trials[at]));
  }
}

void FunctionTestGenerator::add_new(std::set<unsigned>& covered) {
  for (std::size_t at = 0; at < found_.trials.size(); ++at) {
    const Case& test = candidates_[at].test;
    if (found_.trials[at].purpose == "stored" || !is_sound(at))
      continue;
    const std::size_t before = covered.size();
    covered.merge(own_branches(found_.trials[at]));
    const bool is_extra = found_.trials[at].purpose == "extra" && !test.is_alone && !test.checks.empty() &&
                          std::ranges::count(record_.cases, test.setup, &Case::setup) == 0;
    if (covered.size() > before || is_extra || record_.cases.empty())
      record_.cases.push_back(test);
  }
  if (!record_.cases.empty() &&
      std::ranges::all_of(record_.cases, [](const Case& test) { return test.checks.empty(); })) {
    record_.cases.clear();
    record_.obstacle = "it does nothing that a test can observe";
    covered.clear();
  }
}

void FunctionTestGenerator::describe(const std::set<unsigned>& covered) {
  const Unit& unit = subject_.unit;
  record_.branches = function_.end_branch - function_.first_branch;
  record_.covered = covered.size();
  for (unsigned branch = function_.first_branch; branch < function_.end_branch; ++branch)
    if (!covered.contains(branch))
      record_.uncovered.push_back(place_of(unit.sites[unit.branches[branch].site]) + ": " +
                                  unit.branches[branch].outcome);
  for (std::size_t at = 0; at < found_.trials.size(); ++at) {
    const SearchTrial& trial = found_.trials[at];
    const Candidate& candidate = candidates_[at];
    Fault fault{candidate.is_fault ? record_.where : place_of(trial.where),
                candidate.is_fault ? candidate.objection : trial.why, candidate.test.setup};
    const auto is_same = [&](const Fault& other) { return other.where == fault.where && other.what == fault.what; };
    if ((candidate.is_fault || trial.end == SearchTrial::End::faulted) && std::ranges::none_of(record_.faults, is_same))
      record_.faults.push_back(std::move(fault));
    else if (!is_sound(at) && !candidate.is_fault && trial.end == SearchTrial::End::returned &&
             record_.dropped.size() < max_reasons && std::ranges::count(record_.dropped, candidate.objection) == 0)
      record_.dropped.push_back(candidate.objection);
  }
  std::set<std::string> reasons;
  for (const Dropped& dropped : found_.dropped)
    if (reasons.size() < max_reasons && reasons.insert(dropped.why).second)
      record_.dropped.push_back((dropped.where.line > 0 ? place_of(dropped.where) + ": " : "") + dropped.why);
  if (record_.cases.empty() && record_.obstacle.empty())
    record_.obstacle = !record_.dropped.empty()  ? record_.dropped[0]
                       : !record_.faults.empty() ? "every input has undefined behaviour"
                                                 : "no input was found";
}

void FunctionTestGenerator::settle(double shared_seconds) {
  record_.where = place_of({function_.file, function_.line});
  record_.pointer = opaque_pointer(function_);
  record_.parameters = extra_parameters(subject_.unit, function_);
  record_.assumptions = function_.assumptions;
  record_.cpu_seconds += shared_seconds;
  record_.obstacle.clear();
  record_.faults.clear();
  record_.uncovered.clear();
  record_.dropped.clear();
  std::set<unsigned> covered;
  settle_stored(covered);
  if (record_.changes.empty()) // else new cases would store behaviour that may be wrong
    add_new(covered);
  describe(covered);
}

} // namespace shakedown::harvest
