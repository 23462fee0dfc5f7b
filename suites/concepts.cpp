#include "suites/concepts.hpp"

#include "suites/graph.hpp"
#include "suites/locks.hpp"
#include "support/strings.hpp"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <set>
#include <unordered_map>

namespace shakedown {
namespace {

fs::path view_file(const Suite& suite, const std::string& name) {
  if (name.empty() || boost::iequals(name, "suite") || name.starts_with('.') ||
      name.find_first_of(std::string("/\n\0", 3)) != std::string::npos)
    throw Error(std::format("'{}' cannot be the name of a view", name));
  return suite.directory / "concepts" / (name + ".toml");
}

std::vector<TomlTable> concept_tables(const std::string& text, const fs::path& file) {
  return TomlTable::parse(text, file, {"concept"}).tables("concept", {"name", "concepts", "tests"});
}

using Places = std::unordered_map<std::string_view, std::size_t>;
Places places_of(const View& view) {
  Places places;
  for (std::size_t at = 0; at < view.concepts.size(); ++at)
    places.emplace(view.concepts[at].name, at);
  return places;
}

std::string unknown_concept(const View& view, const std::string& name) {
  std::vector<std::string> names;
  std::ranges::transform(view.concepts, std::back_inserter(names), &Concept::name);
  return std::format("the view '{}' has no concept '{}'{}", view.name, name, suggestion(name, names));
}

/// `fail` gets the concept's place, the key and the mistake.
template <class Fail>
void check_view(const Suite& suite, const View& view, const Fail& fail) {
  const Places places = places_of(view);
  std::vector<std::vector<std::size_t>> edges(view.concepts.size());
  for (std::size_t at = 0; at < edges.size(); ++at) {
    const Concept& own = view.concepts[at];
    if (own.name.empty() || places.at(own.name) != at)
      fail(at, "name",
           own.name.empty() ? "a concept needs a name" : std::format("there is already a concept '{}'", own.name));
    for (const std::string& name : own.concepts)
      places.contains(name) ? edges[at].push_back(places.at(name)) : fail(at, "concepts", unknown_concept(view, name));
    for (const std::string& pattern : own.tests)
      if (pattern.find_first_of("*?[") == std::string::npos && suite.matching(pattern).empty())
        fail(at, "tests", suite.unknown_test(pattern));
  }
  const std::vector<std::size_t> cycle = find_levels(edges).cycle;
  std::vector<std::string> names;
  for (const std::size_t at : cycle)
    names.push_back(view.concepts[at].name);
  if (!cycle.empty())
    fail(cycle[0], "concepts", std::format("the concepts form a cycle: {}", join(names, " -> ")));
}

View read_view(const std::string& name, const std::vector<TomlTable>& tables) {
  View view{name};
  for (const TomlTable& table : tables)
    view.concepts.push_back({table.required_string("name"), table.strings("concepts"), table.strings("tests")});
  return view;
}

/// A line's comment, if it has one.
std::string comment_of(const std::string& line) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at)
    if (quote == 0 && line[at] == '#')
      return line.substr(at) + "\n";
    else if (quote == '"' && line[at] == '\\')
      ++at;
    else if (line[at] == quote || (quote == 0 && (line[at] == '"' || line[at] == '\'')))
      quote = quote == 0 ? line[at] : '\0';
  return "";
}

std::string written(const Concept& own) {
  // A string in JSON is one in TOML too.
  std::string text = std::format("[[concept]]\nname = {}\n", nlohmann::json(own.name).dump());
  for (const auto& [key, list] : {std::pair("concepts", &own.concepts), {"tests", &own.tests}}) {
    std::vector<std::string> quoted;
    for (const std::string& word : *list)
      quoted.push_back(nlohmann::json(word).dump());
    text += quoted.empty() ? "" : std::format("{} = [{}]\n", key, join(quoted, ", "));
  }
  return text;
}

/// A view's file, which can be written again with the text of each unchanged concept as it was.
class ViewFile {
public:
  ViewFile(const Suite& suite, const std::string& name)
      : suite_(suite), path_(view_file(suite, name)), text_(fs::exists(path_) ? read_text(path_) : ""),
        tables_(concept_tables(text_, path_)), before_(read_view(name, tables_)), view(before_) {}

  void save() const {
    check_view(suite_, view, [](std::size_t, const char*, const std::string& mistake) { throw Error(mistake); });
    std::vector<std::string> lines;
    boost::split(lines, boost::trim_right_copy(text_), boost::is_any_of("\n"));
    const Places places = places_of(view), old_places = places_of(before_);
    std::string text;
    std::size_t line = 0;
    for (std::size_t at = 0; at <= tables_.size(); ++at) {
      // What lies before concept `at` belongs to the one before it.
      const Concept* old = at > 0 ? &before_.concepts[at - 1] : nullptr;
      const Concept* now =
          old != nullptr && places.contains(old->name) ? &view.concepts[places.at(old->name)] : nullptr;
      const bool is_kept = old == nullptr || (now != nullptr && *now == *old);
      text += is_kept || now == nullptr ? "" : written(*now) + "\n";
      for (const std::size_t end = at < tables_.size() ? tables_[at].line() - 1 : lines.size(); line < end; ++line)
        text += is_kept ? lines[line] + "\n" : comment_of(lines[line]);
    }
    for (const Concept& own : view.concepts)
      if (!old_places.contains(own.name))
        text = boost::trim_right_copy(text) + "\n\n" + written(own);
    text = boost::trim_copy(text) + "\n";
    if (read_view(view.name, concept_tables(text, path_)).concepts != view.concepts)
      throw Error(std::format("{} can only be edited if each concept is a [[concept]] table", path_.string()));
    fs::create_directories(path_.parent_path());
    replace_file(path_, text);
  }

private:
  const Suite& suite_;
  fs::path path_;
  std::string text_;
  std::vector<TomlTable> tables_;
  View before_;

public:
  View view;
};

Concept& concept_in(View& view, const std::string& name) {
  return view.concepts[static_cast<std::size_t>(&view.at(name) - view.concepts.data())];
}

void add_missing(std::vector<std::string>& list, const Arguments& more) {
  for (const std::string& word : more)
    if (std::ranges::count(list, word) == 0)
      list.push_back(word);
}

void copy_subgraph(const View& from, const std::string& name, View& to) {
  for (const Concept* own : from.below(name))
    if (const auto other = std::ranges::find(to.concepts, own->name, &Concept::name); other == to.concepts.end()) {
      to.concepts.push_back(*own);
    } else {
      add_missing(other->concepts, own->concepts);
      add_missing(other->tests, own->tests);
    }
}

} // namespace

const Concept& View::at(const std::string& expected) const {
  const auto found = std::ranges::find(concepts, expected, &Concept::name);
  if (found == concepts.end())
    throw Error(unknown_concept(*this, expected));
  return *found;
}

std::vector<const Concept*> View::below(const std::string& expected) const {
  const Places places = places_of(*this);
  std::vector<const Concept*> found{&at(expected)};
  std::set<std::string_view> seen{expected};
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const std::string& inner : found[next]->concepts)
      if (places.contains(inner) && seen.insert(inner).second)
        found.push_back(&concepts[places.at(inner)]);
  return found;
}

std::vector<std::string> view_names(const Suite& suite) {
  std::vector<std::string> names;
  std::error_code none;
  for (const fs::directory_entry& entry : fs::directory_iterator(suite.directory / "concepts", none))
    if (entry.path().extension() == ".toml" && entry.path().stem() != "suite")
      names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

View load_view(const Suite& suite, const std::string& name) {
  const fs::path file = view_file(suite, name);
  const std::vector<TomlTable> tables = concept_tables(fs::exists(file) ? read_file(file) : "", file);
  View view = read_view(name, tables);
  check_view(suite, view,
             [&](std::size_t at, const char* key, const std::string& mistake) { tables[at].fail(key, mistake); });
  return view;
}

std::vector<const Test*> tests_of(const Suite& suite, const View& view, const std::string& name) {
  std::vector<const Test*> tests;
  for (const Concept* own : view.below(name))
    for (const std::string& pattern : own->tests)
      std::ranges::copy(suite.matching(pattern), std::back_inserter(tests));
  std::ranges::sort(tests);
  tests.erase(std::ranges::unique(tests).begin(), tests.end());
  return tests;
}

void edit_view(const Suite& suite, const ViewEdit& edit) {
  const std::string action =
      one_of("action", edit.action, {"add", "remove", "link", "unlink", "attach", "detach", "copy"});
  if (action == "remove" ? !edit.operands.empty()
      : action == "copy" ? edit.operands.size() != 1
                         : action != "add" && edit.operands.empty())
    throw Error(std::format("'{}' takes a concept{}", action,
                            action == "remove"         ? " alone"
                            : action == "copy"         ? " and the view to copy it to"
                            : action.ends_with("link") ? " and its subconcepts"
                                                       : " and its tests"));
  const EditTurn turn(suite);
  ViewFile file(suite, edit.view);
  View& view = file.view;
  if (action == "copy") {
    ViewFile other(suite, edit.operands[0]);
    copy_subgraph(view, edit.name, other.view);
    return other.save();
  }
  if (action == "add") {
    view.concepts.push_back({edit.name});
    for (const std::string& parent : edit.operands)
      add_missing(concept_in(view, parent).concepts, {edit.name});
    return file.save();
  }
  Concept& own = concept_in(view, edit.name);
  std::vector<std::string>& list = action.ends_with("link") ? own.concepts : own.tests;
  if (action == "link" || action == "attach")
    add_missing(list, edit.operands);
  for (const std::string& operand :
       action == "unlink" || action == "detach" ? edit.operands : std::vector<std::string>{})
    if (std::erase(list, operand) == 0)
      throw Error(std::format("the concept '{}' does not name '{}'{}", edit.name, operand, suggestion(operand, list)));
  if (action == "remove") {
    std::erase_if(view.concepts, [&](const Concept& other) { return other.name == edit.name; });
    for (Concept& other : view.concepts)
      std::erase(other.concepts, edit.name);
  }
  file.save();
}

} // namespace shakedown
