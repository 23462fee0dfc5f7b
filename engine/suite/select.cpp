#include "engine/suite/run.hpp"
#include "suites/concepts.hpp"

#include <algorithm>
#include <format>

namespace shakedown {

std::map<std::string, std::shared_ptr<const Suite>> load_suites(const std::vector<std::string>& paths,
                                                                std::map<std::string, std::string>& known) {
  std::map<std::string, std::shared_ptr<const Suite>> suites;
  for (const std::string& typed : paths) {
    const auto suite = std::make_shared<const Suite>(load_suite(known.contains(typed) ? known.at(typed) : typed));
    const fs::path& path = suite->path;
    for (const std::string& view : view_names(*suite))
      if (fs::is_directory(path))
        load_view(*suite, view);
    const auto same = std::ranges::find_if(known, [&](const auto& entry) { return entry.second == path; });
    fs::path name = same != known.end() ? fs::path(same->first) : path.filename();
    for (fs::path above = path.parent_path(); same == known.end() && known.contains(name); above = above.parent_path())
      name = above.filename() / (above.has_filename() ? name.string() : name.string() + "'");
    known[name] = path;
    suites[name] = suite;
  }
  return suites;
}

std::map<std::string, std::vector<const Test*>> select_tests(const SuiteSettings& settings,
                                                             const Selection& selection) {
  std::map<std::string, std::vector<const Test*>> selected;
  const Suite& first = *settings.suites.begin()->second;
  const auto take = [&](const std::string& name, const std::vector<const Test*>& tests) {
    std::ranges::copy(tests, std::back_inserter(selected[name]));
    return !tests.empty();
  };
  for (const std::string& pattern :
       selection.tests.empty() && selection.concepts.empty() ? std::vector<std::string>{"*"} : selection.tests) {
    bool is_found = false;
    for (const auto& [name, suite] : settings.suites)
      is_found |= take(name, suite->matching(pattern));
    if (!is_found)
      throw Error(first.unknown_test(pattern));
  }
  for (const std::string& expected : selection.concepts) {
    std::vector<std::string> names;
    bool is_found = false;
    for (const auto& [name, suite] : settings.suites)
      for (const std::string& view_name :
           selection.view.empty() ? view_names(*suite) : std::vector<std::string>{selection.view}) {
        const View view = load_view(*suite, view_name);
        std::ranges::transform(view.concepts, std::back_inserter(names), &Concept::name);
        if (std::ranges::count(view.concepts, expected, &Concept::name) > 0)
          is_found |= take(name, tests_of(*suite, view, expected));
      }
    if (!is_found)
      throw Error(std::ranges::count(names, expected) > 0
                      ? std::format("the concept '{}' has no tests", expected)
                      : std::format("there is no concept '{}'{}{}", expected,
                                    selection.view.empty() ? "" : " in the view '" + selection.view + "'",
                                    suggestion(expected, names)));
  }
  for (auto& [name, tests] : selected) {
    std::ranges::sort(tests);
    tests.erase(std::ranges::unique(tests).begin(), tests.end());
  }
  return selected;
}

} // namespace shakedown
