#include "generators/negative.hpp"

#include "generators/files.hpp"
#include "support/strings.hpp"
#include "support/toml_file.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <format>
#include <regex>

namespace shakedown {
namespace {

/// What a piece of code can stand in, from the inside out. These number `Violation::setting`, after the types.
constexpr std::array<const char*, 4> layers{"expression", "statement", "function", "file"};

struct Rule {
  std::string title, code;
  std::size_t layer; ///< the first that goes around it
  bool needs_c11;
};

struct ErrorContext {
  std::string name, code;
  bool needs_c11;
};

struct Catalogue {
  std::vector<Rule> rules;
  std::array<std::vector<ErrorContext>, 3> places;
  std::vector<std::pair<std::regex, std::string>> objects; ///< a use of its name, and its declaration
  std::vector<std::pair<std::string, std::vector<std::string>>> types;
  std::size_t typings = 1;
};

Catalogue load_catalogue() {
  const TomlTable file =
      TomlTable::parse(generator_files().at("violations.toml"), "violations.toml",
                       {"types", "objects", "around_expression", "around_statement", "around_function", "rules"});
  Catalogue catalogue;
  for (const TomlTable& row : file.tables("types", {"name", "choices"}))
    catalogue.typings *=
        catalogue.types.emplace_back(row.required_string("name"), row.strings("choices")).second.size();
  for (const TomlTable& row : file.tables("objects", {"name", "code"}))
    catalogue.objects.emplace_back("\\b" + row.required_string("name") + "\\b", row.required_string("code"));
  for (std::size_t layer = 0; layer < catalogue.places.size(); ++layer)
    for (const TomlTable& row : file.tables(std::string("around_") + layers[layer], {"name", "code", "c11"}))
      catalogue.places[layer].push_back(
          {row.required_string("name"), row.required_string("code"), row.boolean("c11").value_or(false)});
  for (const TomlTable& row : file.tables("rules", {"clause", "wrong", "expression", "statement", "file", "c11"}))
    for (std::size_t layer = 0; layer < layers.size(); ++layer)
      if (const auto code = row.string(layers[layer]))
        catalogue.rules.push_back(
            {std::format("C11 {}: {}", row.required_string("clause"), row.required_string("wrong")), *code, layer,
             row.boolean("c11").value_or(false)});
  return catalogue;
}

const Catalogue& catalogue() {
  static const Catalogue loaded = load_catalogue();
  return loaded;
}

std::string text_of(const Violation& violation, bool is_valid) {
  static const std::regex fork("`([^`]*?) ?~> ?([^`]*)`");
  const Rule& rule = catalogue().rules.at(violation.rule);
  std::string declarations, code = std::regex_replace(rule.code, fork, is_valid ? "$1" : "$2");
  for (const auto& [use, declaration] : catalogue().objects)
    declarations += std::regex_search(rule.code, use) ? declaration + "\n" : "";
  for (std::size_t layer = rule.layer; layer < catalogue().places.size(); ++layer)
    code = boost::replace_first_copy(catalogue().places[layer].at(violation.setting[layer + 1]).code, "$_", code);
  code = declarations + code + "\n";
  std::size_t typing = violation.setting[0];
  for (const auto& [name, choices] : catalogue().types) {
    boost::replace_all(code, name, choices[typing % choices.size()]);
    typing /= choices.size();
  }
  return std::format("/* {} */\n{}", is_valid ? "This is valid." : rule.title + ".", code);
}

} // namespace

std::string Violation::title() const { return catalogue().rules.at(rule).title; }
std::string Violation::valid() const { return text_of(*this, true); }
std::string Violation::invalid() const { return text_of(*this, false); }

std::string Violation::place() const {
  std::vector<std::string> names;
  for (std::size_t layer = 0; layer < catalogue().places.size(); ++layer)
    if (setting[layer + 1] != 0)
      names.push_back(catalogue().places[layer].at(setting[layer + 1]).name);
  return join(names, ", ");
}

std::size_t count_violation_rules() { return catalogue().rules.size(); }

Violation random_violation(RandomSource& random_source, std::uint64_t number, bool c11) {
  const std::vector<Rule>& rules = catalogue().rules;
  Violation violation{number % rules.size(), {random_source.below(catalogue().typings)}};
  while (rules[violation.rule].needs_c11 && !c11)
    violation.rule = random_source.below(rules.size());
  for (std::size_t layer = rules[violation.rule].layer; layer < catalogue().places.size(); ++layer) {
    const std::vector<ErrorContext>& places = catalogue().places[layer];
    const std::size_t drawn = random_source.below(places.size());
    violation.setting[layer + 1] = places[drawn].needs_c11 && !c11 ? 0 : drawn;
  }
  return violation;
}

} // namespace shakedown
