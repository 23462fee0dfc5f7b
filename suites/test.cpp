#include "suites/test.hpp"

#include "suites/dejagnu/tcl.hpp"
#include "targets/target.hpp"

#include <format>
#include <functional>

namespace shakedown {
namespace {

constexpr std::uint64_t max_repeat = 1'000'000;

/// One key of one file.
struct Field {
  const TomlTable& table;
  const std::string& key;
  const fs::path& directory;

  std::string text() const { return table.required_string(key); }
  Arguments words() const { return split_plainly(text()); }
  std::string choice(const std::vector<std::string>& names) const {
    return table.located(key, text(), [&](const std::string& typed) { return one_of(key.c_str(), typed, names); });
  }
  std::string pattern() const {
    table.located(key, text(), [](const std::string& typed) { return count_matches(typed, ""); });
    return text();
  }
  std::uint64_t number(std::uint64_t low, std::uint64_t high) const {
    const std::uint64_t value = table.number(key).value();
    if (value < low || value > high)
      table.fail(key, std::format("'{}' must be from {} to {}", key, low, high));
    return value;
  }
  void prerequisites(Spec& spec, bool are_strong) const {
    for (const std::string& id : table.strings(key))
      spec.prerequisites.push_back({id, table.where(key), are_strong});
  }
};

void read_stage(Spec& spec, const Field& field) {
  const std::string name = field.choice({"compile", "link", "run"});
  spec.stage = name == "compile" ? Stage::compile : name == "link" ? Stage::link : Stage::run;
}

void read_combination(Spec& spec, const Field& field) {
  const std::string name = field.choice({"all", "pairs", "triples"});
  spec.inputs.strength = name == "pairs" ? 2 : name == "triples" ? 3 : 0;
}

void read_timeout_per(Spec& spec, const Field& field) {
  for (const auto& [name, time] : field.table.dictionary(field.key))
    spec.timeout_per[name] = field.table.located(field.key, time, parse_duration);
}

void read_output(Spec& spec, const Field& field) {
  const bool is_file = field.key == "output_file";
  spec.output = is_file ? std::nullopt : std::optional(field.text());
  spec.output_file = is_file ? existing_file(field.table, field.key, field.directory, field.text()) : "";
}

void read_stdin_file(Spec& spec, const Field& field) {
  spec.input = read_file(existing_file(field.table, field.key, field.directory, field.text()));
}

using FieldReader = void (*)(Spec&, const Field&);

const std::map<std::string, FieldReader>& readers() {
  static const std::map<std::string, FieldReader> table{
      {"stage", read_stage},
      {"flags", [](Spec& spec, const Field& field) { spec.flags = spec.flags + field.words(); }},
      {"drop_flags", [](Spec& spec, const Field& field) { spec.drop_flags = spec.drop_flags + field.words(); }},
      {"args", [](Spec& spec, const Field& field) { spec.arguments = field.words(); }},
      {"stdin", [](Spec& spec, const Field& field) { spec.input = field.text(); }},
      {"stdin_file", read_stdin_file},
      {"exit", [](Spec& spec, const Field& field) { spec.exit_status = static_cast<int>(field.number(0, 255)); }},
      {"output", read_output},
      {"output_file", read_output},
      {"output_matches", [](Spec& spec, const Field& field) { spec.output_matches = field.pattern(); }},
      {"rejects", [](Spec& spec, const Field& field) { spec.rejects = field.pattern(); }},
      {"checker", [](Spec& spec, const Field& field) { spec.checker = field.text(); }},
      {"before", [](Spec& spec, const Field& field) { spec.before = field.text(); }},
      {"after", [](Spec& spec, const Field& field) { spec.after = field.text(); }},
      {"agree", [](Spec& spec, const Field& field) { spec.agree = field.table.boolean(field.key).value(); }},
      {"targets", [](Spec& spec, const Field& field) { spec.targets = field.table.strings(field.key); }},
      {"known_failures", [](Spec& spec, const Field& field) { spec.known_failures = field.table.strings(field.key); }},
      {"emulator", [](Spec& spec, const Field& field) { spec.emulator = field.table.boolean(field.key).value(); }},
      {"skip", [](Spec& spec, const Field& field) { spec.skip = field.text(); }},
      {"timeout", [](Spec& spec, const Field& field) { spec.timeout = field.table.duration(field.key).value(); }},
      {"timeout_per", read_timeout_per},
      {"repeat", [](Spec& spec, const Field& field) { spec.repeat = field.number(1, max_repeat); }},
      {"input", [](Spec& spec, const Field& field) { spec.inputs.parameters = read_parameters(field.table); }},
      {"combine", read_combination},
      {"draws", [](Spec& spec, const Field& field) { spec.inputs.draws = field.number(1, max_inputs); }},
      {"requires", [](Spec& spec, const Field& field) { field.prerequisites(spec, true); }},
      {"follows", [](Spec& spec, const Field& field) { field.prerequisites(spec, false); }},
  };
  return table;
}

} // namespace

const std::vector<std::string>& spec_keys() {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> names;
    for (const auto& [name, reader] : readers())
      names.push_back(name);
    return names;
  }();
  return keys;
}

void read_spec_key(Spec& spec, const std::string& key, const TomlTable& table, const fs::path& directory) {
  readers().at(key)(spec, {table, key, directory});
}

fs::path existing_file(const TomlTable& table, const std::string& key, const fs::path& directory,
                       const std::string& name) {
  fs::path path = (directory / name).lexically_normal();
  if (std::error_code error; !fs::is_regular_file(path, error))
    table.fail(key, std::format("there is no file '{}' in {}", name, directory.string()));
  return path;
}

} // namespace shakedown
