// The calls about runs, concepts and tests.

#include "engine/suite/editing.hpp"
#include "web/calls.hpp"

#include <format>

namespace shakedown {
namespace {

constexpr std::int64_t max_differences = 100;
constexpr std::size_t max_file_bytes = 1 << 20, max_name_bytes = 100, history_runs = 20;

Json counts_json(const Counts& counts) {
  Json object = Json::object();
  for (std::size_t at = 0; at < status_count; ++at)
    if (counts.at(at) > 0)
      object[std::string(status_name(static_cast<Status>(at)))] = counts.at(at);
  return object;
}

Json run_json(const Run& run, const std::vector<CountRow>& rows) {
  std::vector<std::string> suites;
  for (const auto& [name, path] : run.suites)
    suites.push_back(name);
  return {{"id", run.id},           {"started", run.started},
          {"planned", run.planned}, {"seed", std::to_string(run.seed)},
          {"suites", suites},       {"counts", counts_json(total(rows))}};
}

/// A suite that the campaign has run. A request names it, and never gives a path.
struct SuiteLocation {
  std::vector<Run> runs;
  std::int64_t run;
  std::string name;
  fs::path path;
};

/// By default the latest run that has the suite, and a run's first suite.
SuiteLocation place_of(ApiCall& call) {
  std::vector<Run> runs = stored_runs(call.store);
  const std::string name = call.text("suite");
  const std::int64_t id = call.number("run");
  for (auto run = runs.rbegin(); run != runs.rend(); ++run)
    if (const auto suite = name.empty() ? run->suites.begin() : run->suites.find(name);
        suite != run->suites.end() && (id == 0 || id == run->id))
      return {std::move(runs), run->id, suite->first, suite->second};
  throw Error(std::format("{} has no suite '{}'", id == 0 ? "the campaign" : std::format("run {}", id), name));
}

Json lock_json(const std::map<std::string, Lock>& locks, const std::string& test) {
  const auto found = locks.find(test);
  return found == locks.end() ? Json()
                              : Json{{"test", test},
                                     {"holder", found->second.holder},
                                     {"since", found->second.since},
                                     {"wanted_by", found->second.wanted_by}};
}

std::string name_in(const Suite& suite, const fs::path& file) { return file.lexically_relative(suite.directory); }

Json file_json(const Suite& suite, const fs::path& file) {
  std::error_code gone;
  const std::string withheld = !is_inside(suite, file)                      ? "It lies outside the suite."
                               : !fs::is_regular_file(file, gone)           ? "It is gone."
                               : fs::file_size(file, gone) > max_file_bytes ? "It is larger than 1 MiB."
                                                                            : "";
  const std::string text = withheld.empty() ? read_file(file) : "";
  // A browser could not send other bytes back as they were.
  const bool is_text = text.find('\0') == std::string::npos && Json::parse(json_text(text)) == text;
  return {{"name", name_in(suite, file)},
          {"text", text},
          {"version", version_of(text)},
          {"withheld", withheld},
          {"editable", withheld.empty() && is_text}};
}

Editor editor_for(ApiCall& call, const LoadedSuite& open) {
  const std::string& user = call.required("user");
  if (user.size() > max_name_bytes || std::ranges::any_of(user, [](unsigned char letter) { return letter < ' '; }))
    throw Error(std::format("a name is one line of at most {} bytes", max_name_bytes));
  open.require_editable();
  return editor_of(call.served.process_runner, open.suite(), user, call.served.log);
}

} // namespace

Json get_runs(ApiCall& call) {
  const std::vector<Run> runs = stored_runs(call.store);
  Json rows = Json::array();
  for (std::int64_t at = std::ssize(runs) - call.number("page") * page_rows; at > 0 && rows.size() < page_rows;) {
    const Run& run = runs[static_cast<std::size_t>(--at)];
    rows.push_back(run_json(run, counts_of(call.store, run.id)));
  }
  return {{"rows", rows}, {"total", runs.size()}};
}

Json get_run(ApiCall& call) {
  const Run run = stored_run(call.store, call.number("run"));
  const std::vector<CountRow> rows = counts_of(call.store, run.id);
  Json object = run_json(run, rows);
  object["rows"] = Json::array();
  for (const CountRow& row : rows)
    object["rows"].push_back({{"suite", row.suite}, {"config", row.config}, {"counts", counts_json(row.counts)}});
  return object;
}

Json get_results(ApiCall& call) {
  return query_results(call.store,
                       {stored_run(call.store, call.number("run")).id, call.text("suite"), call.text("config"),
                        call.text("q"), call.text("status")},
                       call.number("page"));
}

Json get_comparison(ApiCall& call) {
  const Run before = stored_run(call.store, call.number("before")),
            after = stored_run(call.store, call.number("after"));
  const RunComparison comparison = compare_runs(call.store, before, after, max_differences + 1);
  Json object = comparison_to_json(comparison, before, after);
  object.update({{"error", comparison.error}, {"limit", max_differences}, {"runs", stored_run(call.store, 0).id}});
  return object;
}

Json get_graph(ApiCall& call) {
  if (stored_runs(call.store).empty())
    return nullptr;
  const SuiteLocation place = place_of(call);
  const std::shared_ptr<LoadedSuite> open = call.served.suite_cache.open(place.path);
  const std::vector<std::string> views = open->views();
  const std::string view = !call.text("view").empty()                                     ? call.text("view")
                           : views.empty() || std::ranges::count(views, default_view) > 0 ? default_view
                                                                                          : views[0];
  std::set<std::string> suites;
  for (const Run& run : place.runs)
    for (const auto& [name, path] : run.suites)
      suites.insert(name);
  const std::vector<Test>& tests = open->suite().tests;
  std::vector<bool> failing(tests.size());
  for (const std::string& id : failing_tests(call.store, place.run, place.name))
    if (const Test* test = open->suite().find(id))
      failing[static_cast<std::size_t>(test - tests.data())] = true;
  const auto fails = [&](const Test* test) -> bool { return failing[static_cast<std::size_t>(test - tests.data())]; };
  const std::map<std::string, Lock> locks = open->locks();
  const auto graph = fs::is_directory(place.path) ? open->graph(view) : std::make_shared<const Graph>();

  Json object{{"run", place.run}, {"suite", place.name},       {"suites", suites},       {"view", view},
              {"views", views},   {"concepts", Json::array()}, {"tests", Json::array()}, {"wanted", Json::array()}};
  for (const auto& [test, lock] : locks)
    if (!lock.wanted_by.empty())
      object["wanted"].push_back(lock_json(locks, test));
  for (std::size_t at = 0; at < graph->tests.size(); ++at) {
    const Concept& own = graph->view.concepts[at];
    object["concepts"].push_back({{"name", own.name},
                                  {"concepts", own.concepts},
                                  {"patterns", own.tests},
                                  {"count", graph->tests[at].size()},
                                  {"failing", std::ranges::count_if(graph->tests[at], fails)}});
    if (own.name != call.text("concept"))
      continue;
    std::vector<const Test*> members = graph->tests[at];
    std::ranges::stable_partition(members, fails);
    for (auto row = static_cast<std::size_t>(call.number("page") * page_rows);
         row < members.size() && object["tests"].size() < page_rows; ++row)
      object["tests"].push_back({{"id", members[row]->id},
                                 {"counts", query_statuses(call.store, place.run, place.name, members[row]->id)},
                                 {"lock", lock_json(locks, members[row]->id)}});
  }
  return object;
}

Json get_test(ApiCall& call) {
  const SuiteLocation place = place_of(call);
  const std::string& id = call.required("test");
  Json object{{"run", place.run},        {"suite", place.name},
              {"files", Json::array()},  {"lock", nullptr},
              {"trouble", ""},           {"results", query_test(call.store, place.run, place.name, id)},
              {"history", Json::array()}};
  for (auto run = place.runs.rbegin(); run != place.runs.rend() && object["history"].size() < history_runs; ++run)
    if (run->suites.contains(place.name))
      object["history"].push_back({{"run", run->id}, {"counts", query_statuses(call.store, run->id, place.name, id)}});
  // Results outlast their suite.
  try {
    const std::shared_ptr<LoadedSuite> open = call.served.suite_cache.open(place.path);
    for (const std::string& file : files_of(open->test(id)))
      object["files"].push_back(file_json(open->suite(), file));
    object["lock"] = lock_json(open->locks(), id);
  } catch (const Error& error) {
    object["trouble"] = error.what();
  }
  return object;
}

void post_rerun(ApiCall& call) {
  const Run run = stored_run(call.store, call.number("run"));
  Arguments words{"run", "--run", std::to_string(run.id)};
  if (!call.text("failed").empty())
    words.emplace_back("--failed");
  for (const char* option : {"concept", "view", "test"})
    if (!call.text(option).empty())
      words.push_back(std::format("--{}={}", option, call.text(option)));
  const std::string suite = call.text("suite"), farm = run.is_on_farm ? call.farm_url() : "";
  if (!suite.empty() && !run.suites.contains(suite))
    throw Error(std::format("run {} has no suite '{}'", run.id, suite));
  if (call.store.is_being_written())
    throw Error("the campaign is running; rerun when it has ended");
  const std::vector<std::string> suites = suite.empty() ? std::vector<std::string>{} : Arguments{"--", suite};
  call.served.rerun.start("shakedown " + join_words(words + suites),
                          words + Arguments{"--out", call.store.directory()} +
                              (farm.empty() ? std::vector<std::string>{} : Arguments{"--farm=" + farm}) + suites);
}

void post_concept(ApiCall& call) {
  const std::string operand = call.text("operand");
  call.served.suite_cache.open(place_of(call).path)
      ->edit({call.required("action"), call.required("view"), call.required("name"),
              operand.empty() ? std::vector<std::string>{} : std::vector<std::string>{operand}});
}

void post_file(ApiCall& call) {
  const fs::path path = place_of(call).path;
  const std::shared_ptr<LoadedSuite> open = call.served.suite_cache.open(path);
  const Test& test = open->test(call.required("test"));
  const std::vector<std::string> files = files_of(test);
  const auto file = std::ranges::find(files, call.required("name"),
                                      [&](const std::string& one) { return name_in(open->suite(), one); });
  if (file == files.end())
    throw Error(std::format("{} is no file of the test '{}'", call.text("name"), test.id));
  if (call.required("text").size() > max_file_bytes)
    throw Error("a file that is edited here may have 1 MiB");
  Editor editor = editor_for(call, *open);
  open->save(editor, test, *file, call.required("version"), call.required("text"));
  if (*file == test.settings)
    call.served.suite_cache.forget(path);
}

void post_lock(ApiCall& call) {
  const std::shared_ptr<LoadedSuite> open = call.served.suite_cache.open(place_of(call).path);
  const std::array tests{&open->test(call.required("test"))};
  const std::string action = one_of("action", call.required("action"), {"lock", "release", "break"});
  Editor editor = editor_for(call, *open);
  action == "lock" ? editor.lock(tests) : editor.unlock(tests, action == "break");
}

} // namespace shakedown
