#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/session.hpp"
#include "harvest/harvest.hpp"
#include "harvest/report.hpp"
#include "support/strings.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <print>

namespace shakedown {
namespace {

using harvest::Change, harvest::Record, harvest::Request, harvest::StubOptions, harvest::Totals;

Request request_of(const Options& options) {
  const HarvestOptions& own = options.harvest;
  Request request{.sources = harvest::load_sources(options.files, own.compiler_flags),
                  .functions = own.functions,
                  .stub_options = {own.masked, own.real, own.shared},
                  .budget = {.strength = own.strength, .extras = own.extras, .seed = options.seed.value_or(1)},
                  .corpus = own.corpus};
  request.tests = harvest::load_sources(own.tests, request.sources[0].flags);
  if (!options.time.empty())
    request.budget.seconds = parse_duration(options.time);
  StubOptions& stub_options = request.stub_options;
  for (const std::string& lock : own.locks) {
    const std::size_t colon = lock.find(':');
    if (colon == std::string::npos)
      throw Error(std::format("--lock takes two functions, as in mutex_lock:mutex_unlock, and not '{}'", lock));
    stub_options.locks.push_back(lock.substr(0, colon));
    stub_options.unlocks.push_back(lock.substr(colon + 1));
  }
  stub_options.masked = stub_options.masked + stub_options.locks + stub_options.unlocks;
  return request;
}

void decide_changes(Session& session, harvest::Suite& suite, const Options& options) {
  if (suite.records.empty())
    throw Error(std::format("{} holds no harvested suite; name the C files to harvest", options.out));
  if (options.harvest.accept.empty() && options.harvest.refute.empty())
    return;
  suite.lock(session.start(options.jobs).checker.process_runner(),
             [&] { session.log("waiting for another harvest into " + options.out); });
  // Refutations come first, so that `--refute ID --accept all` accepts the rest.
  for (const bool accepts : {false, true})
    for (const std::string& which : accepts ? options.harvest.accept : options.harvest.refute)
      if (decide(suite.records, which, accepts) == 0 && which != "all")
        throw Error(std::format("no change belongs to a case or a function named '{}'", which));
  for (const auto& [name, record] : suite.records)
    suite.write_tests(name);
  suite.write_shared();
}

nlohmann::json suite_json(const harvest::Suite& suite) {
  const Totals sum = harvest::totals(suite.records);
  nlohmann::json object{{"cases", sum.cases},
                        {"checks", 0},
                        {"tested", sum.tested},
                        {"branches", sum.branches},
                        {"covered", sum.covered},
                        {"median_cpu_seconds", sum.median_seconds},
                        {"cpu_seconds", ProcessRunner::total_cpu_seconds()},
                        {"report", suite.directory() / "report.md"}};
  for (const char* list : {"findings", "functions", "changes", "faults", "errors", "ignored_flags"})
    object[list] = nlohmann::json::array();
  for (const auto& [directory, record] : suite.records) {
    if (!record.error.empty())
      object["errors"].push_back({{"file", record.source}, {"error", record.error}});
    if (!record.ignored_flags.empty())
      object["ignored_flags"].push_back({{"file", record.source}, {"flags", record.ignored_flags}});
    for (const auto& [name, function] : record.functions) {
      object["functions"].push_back({{"name", name},
                                     {"file", record.source},
                                     {"cases", function.cases.size()},
                                     {"branches", function.branches},
                                     {"covered", function.covered},
                                     {"parameters", function.parameters},
                                     {"obstacle", function.obstacle},
                                     {"cpu_seconds", function.cpu_seconds}});
      for (const Change& change : function.changes)
        object["changes"].push_back({{"id", change.now.id},
                                     {"function", name},
                                     {"refuted", change.is_refuted},
                                     {"difference", difference(function, change)}});
      for (const harvest::Fault& fault : function.faults)
        object["faults"].push_back({{"function", name}, {"where", fault.where}, {"what", fault.what}});
    }
  }
  return object;
}

void print_changes(const harvest::Suite& suite, bool in_full) {
  constexpr std::size_t few = 10;
  std::size_t count = 0;
  for (const auto& [directory, record] : suite.records)
    for (const auto& [name, function] : record.functions)
      for (const Change& change : function.changes)
        if (in_full || (!change.is_refuted && ++count <= few))
          std::print("{} {} {}\n  {}\n", change.is_refuted ? "refuted" : "changed", change.now.id, name,
                     join(difference(function, change), "\n  "));
}

void print_totals(const harvest::Suite& suite, const std::string& out) {
  const Totals sum = harvest::totals(suite.records);
  std::print("tests for {} of {}: {}, which cover {}\n", sum.tested, counted(sum.functions, "function"),
             counted(sum.cases, "case"), harvest::coverage(sum.covered, sum.branches));
  if (sum.faults > 0)
    std::print("{}: inputs on which the code has undefined behaviour, kept out of the tests\n",
               counted(sum.faults, "fault"));
  if (sum.refuted > 0)
    std::print("{} will fail until the code is put right\n", counted(sum.refuted, "refuted change"));
  if (sum.undecided > 0)
    std::print("{} to decide: list them with 'shakedown harvest --out {}', then add --accept or --refute\n",
               counted(sum.undecided, "change"), shell_quote(out));
  std::print("The report is {}\n", (fs::path(out) / "report.md").string());
}

} // namespace

int take_compiler_flags(int count, const char* const* arguments, HarvestOptions& options) {
  const auto* const end = arguments + count;
  const auto* const mark = std::find(arguments, end, std::string_view("--"));
  if (mark == end || std::string_view(arguments[1]) != "harvest")
    return count;
  options.compiler_flags.assign(mark + 1, end);
  return static_cast<int>(mark - arguments);
}

int harvest_functions(Session& session, const Options& options) {
  harvest::Suite suite(options.out);
  int status = nothing_wrong;
  if (options.files.empty()) {
    decide_changes(session, suite, options);
  } else {
    const Request request = request_of(options);
    ProcessRunner& process_runner = session.start(options.jobs).checker.process_runner();
    std::vector<std::string> names;
    session.with_threads([&] {
      names = harvest::harvest(
          process_runner, request, suite, [&](const std::string& line) { session.status(line); },
          [&](const std::string& line) { session.log(line); });
    });
    std::set<std::string> ignored_flags;
    for (const std::string& name : names) {
      const Record& record = suite.records.at(name);
      ignored_flags.insert_range(record.ignored_flags);
      if (!record.error.empty()) {
        session.log(std::format("shakedown: {} could not be harvested: {}", fs::path(record.source).filename().string(),
                                record.error));
        status = could_not;
      }
    }
    if (!ignored_flags.empty())
      session.log("shakedown: harvested without these flags, which cannot be applied on the host: " +
                  join(ignored_flags, ", "));
    if (status == nothing_wrong && harvest::totals(suite.records).tested == 0) {
      session.log("shakedown: no function got a test; the report says why");
      status = could_not;
    }
  }
  session.log("");
  if (options.json) {
    print_json(suite_json(suite));
  } else {
    print_changes(suite, options.files.empty());
    print_totals(suite, options.out);
  }
  return status;
}

} // namespace shakedown
