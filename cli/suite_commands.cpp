// concepts, lock and edit.

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/session.hpp"
#include "engine/suite/editing.hpp"
#include "engine/suite/run.hpp"
#include "suites/concepts.hpp"
#include "support/strings.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <print>
#include <unistd.h>

namespace shakedown {
namespace {

/// A concept with several parents is drawn out under the first.
void draw(const Suite& suite, const View& view) {
  std::set<std::string> inner, drawn;
  for (const Concept& own : view.concepts)
    inner.insert(own.concepts.begin(), own.concepts.end());
  std::vector<std::pair<std::string, std::size_t>> open;
  for (const Concept& own : view.concepts)
    if (!inner.contains(own.name))
      open.emplace(open.begin(), own.name, 1);
  std::print("view {}\n", view.name);
  while (!open.empty()) {
    const auto [name, depth] = open.back();
    open.pop_back();
    const std::vector<std::string>& below = view.at(name).concepts;
    const bool is_first = drawn.insert(name).second;
    std::print("{:{}}{} ({}){}\n", "", 2 * depth, name, counted(tests_of(suite, view, name).size(), "test"),
               is_first || below.empty() ? "" : ", as above");
    for (auto next = below.rbegin(); is_first && next != below.rend(); ++next)
      open.emplace_back(*next, depth + 1);
  }
}

Suite load(Session& session, const Options& options) {
  Suite suite;
  session.start(0);
  session.with_threads([&] { suite = load_suite(options.out); });
  return suite;
}

std::string user_of(const Options& options) { return options.user.empty() ? login_name() : options.user; }

void say_who_waits(Session& session, const Suite& suite, const std::string& user) {
  for (const auto& [test, lock] : read_locks(suite))
    if (lock.holder == user && !lock.wanted_by.empty())
      session.log(std::format("notice: {} asked for the test '{}', which you have locked",
                              join(lock.wanted_by, " and "), test));
}

} // namespace

int concepts(Session& session, const Options& options) {
  const Suite suite = load(session, options);
  const Arguments& words = options.arguments;
  if (words.size() == 1)
    throw Error(std::format("'{}' needs a concept's name after it", words[0]));
  if (!words.empty()) {
    edit_view(
        suite,
        {words[0], options.view.empty() ? default_view : options.view, words[1], {words.begin() + 2, words.end()}});
    return nothing_wrong;
  }
  const std::vector<std::string> names = view_names(suite);
  if (!options.view.empty() && std::ranges::count(names, options.view) == 0)
    throw Error(std::format("the suite has no view '{}'{}", options.view, suggestion(options.view, names)));
  if (names.empty())
    session.log("the suite has no concepts yet; 'shakedown concepts SUITE add NAME' makes one");
  nlohmann::json views = nlohmann::json::object();
  for (const std::string& name : options.view.empty() ? names : std::vector<std::string>{options.view}) {
    const View view = load_view(suite, name);
    if (!options.json)
      draw(suite, view);
    for (const Concept& own : options.json ? view.concepts : std::vector<Concept>())
      views[name].push_back({{"name", own.name},
                             {"concepts", own.concepts},
                             {"tests", own.tests},
                             {"count", tests_of(suite, view, own.name).size()}});
  }
  if (options.json)
    print_json({{"views", views}});
  return nothing_wrong;
}

int lock(Session& session, const Options& options) {
  const auto suite = std::make_shared<const Suite>(load(session, options));
  const std::string user = user_of(options);
  Editor editor = editor_of(session.registry().checker.process_runner(), *suite, user, session.get_logger());
  say_who_waits(session, *suite, user);
  std::vector<const Test*> tests;
  if (!options.tests.empty() || !options.concepts.empty())
    tests = select_tests({{{"", suite}}}, {options.tests, options.concepts, options.view}).at("");
  else if (options.release)
    for (const auto& [id, held] : read_locks(*suite))
      if (held.holder == user && suite->find(id) != nullptr)
        tests.push_back(suite->find(id));
  if (!tests.empty())
    options.release ? editor.unlock(tests, options.force) : editor.lock(tests);
  for (const auto& [id, held] : read_locks(*suite))
    std::print("{}  locked by {} since {}{}\n", id, held.holder, held.since,
               held.wanted_by.empty() ? "" : std::format("; wanted by {}", join(held.wanted_by, ", ")));
  return nothing_wrong;
}

int edit(Session& session, const Options& options) {
  const Suite suite = load(session, options);
  const std::vector<const Test*> tests = suite.matching(options.id);
  if (tests.size() != 1)
    throw Error(tests.empty() ? suite.unknown_test(options.id)
                              : std::format("'{}' is {} tests; name one", options.id, tests.size()));
  const Test& test = *tests[0];
  const std::string user = user_of(options);
  Editor editor = editor_of(session.registry().checker.process_runner(), suite, user, session.get_logger());
  const bool was_locked = read_locks(suite).contains(test.id);
  editor.lock(tests);
  // Each copy is hidden beside its file, and stays there if it cannot be saved.
  std::map<fs::path, std::pair<fs::path, std::string>> copies;
  Arguments arguments;
  for (const fs::path file : files_of(test)) {
    const fs::path copy = file.parent_path() / std::format(".{}.{}", getpid(), file.filename().string());
    write_file(copy, (copies[copy] = {file, read_file(file)}).second);
    arguments.push_back(copy);
  }
  // It needs the terminal, so it runs outside the sandbox.
  const std::string command = "${VISUAL:-${EDITOR:-vi}} " + join_words(arguments);
  const int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor)
  int outcome = status == 0 ? nothing_wrong : could_not;
  for (const auto& [copy, original] : copies)
    try {
      const std::string text = read_file(copy);
      if (text != original.second && status != 0)
        throw Error("the editor failed");
      if (text != original.second)
        editor.save(test, original.first, version_of(original.second), text);
      fs::remove(copy);
    } catch (const Error& error) {
      session.log(std::format("shakedown: {}; your version is in {}", error.what(), copy.string()));
      outcome = could_not;
    }
  say_who_waits(session, suite, user);
  if (!was_locked)
    editor.unlock(tests, false);
  return outcome;
}

} // namespace shakedown
