#include "support/toml_file.hpp"

#include "support/files.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

constexpr std::size_t max_key_parts = 16;

/// The index after the TOML string of any of the four kinds that starts at `start`.
std::size_t skip_toml_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string delimiter(text.substr(start, 3) == std::string(3, quote) ? 3 : 1, quote);
  std::size_t index = start + delimiter.size();
  while (index < text.size() && !text.substr(index).starts_with(delimiter))
    index += quote == '"' && text[index] == '\\' ? 2 : 1;
  // The contents of a multi-line string may end in quotes.
  return delimiter.size() == 3 ? text.find_first_not_of(quote, index) : index + 1;
}

/// toml++ limits the nesting of values, but recurses once for each part of a dotted key and overflows the stack.
/// Outside strings and comments, only a key can have more than one dot.
void validate_key_depth(std::string_view text, const std::string& file) {
  std::size_t part_count = 1;
  for (std::size_t index = 0; (index = text.find_first_of("\"'#.=,\n", index)) != std::string_view::npos;) {
    if (text[index] == '"' || text[index] == '\'') {
      index = skip_toml_string(text, index);
    } else if (text[index] == '#') {
      index = text.find('\n', index);
    } else {
      part_count = text[index++] == '.' ? part_count + 1 : 1;
      if (part_count > max_key_parts)
        throw Error(std::format("{}:{}: a dotted key may have at most {} parts", file,
                                std::ranges::count(text.substr(0, index), '\n') + 1, max_key_parts));
    }
  }
}

} // namespace

struct TomlTable::Source {
  std::shared_ptr<const toml::table> root;
  const toml::table* table;
  std::string file;
};

TomlTable::TomlTable(std::shared_ptr<const Source> source, const std::vector<std::string>& keys)
    : source_(std::move(source)) {
  for (const auto& [key, node] : *source_->table)
    if (std::ranges::find(keys, key.str()) == keys.end())
      fail(key.str(), std::format("unknown key '{}'{}", key.str(), suggestion(key.str(), keys)));
}

TomlTable TomlTable::parse(std::string_view text, const std::string& file, const std::vector<std::string>& keys) {
  validate_key_depth(text, file);
  try {
    const auto root = std::make_shared<const toml::table>(toml::parse(text));
    return {std::make_shared<const Source>(Source{root, root.get(), file}), keys};
  } catch (const toml::parse_error& error) {
    throw Error(std::format("{}:{}: {}", file, error.source().begin.line, error.description()));
  }
}

std::string TomlTable::where(std::string_view key) const {
  const toml::node* node = source_->table->get(key);
  return std::format("{}:{}", source_->file, (node != nullptr ? node : source_->table)->source().begin.line);
}

void TomlTable::fail(std::string_view key, const std::string& message) const {
  throw Error(where(key) + ": " + message);
}

std::optional<TomlTable> TomlTable::table(std::string_view key, const std::vector<std::string>& keys) const {
  const toml::node* node = source_->table->get(key);
  if (node == nullptr)
    return std::nullopt;
  if (!node->is_table())
    fail(key, std::format("write '{0}' as a table: [{0}]", key));
  return TomlTable(std::make_shared<const Source>(Source{source_->root, node->as_table(), source_->file}), keys);
}

std::vector<TomlTable> TomlTable::tables(std::string_view key, const std::vector<std::string>& keys) const {
  const toml::node* node = source_->table->get(key);
  if (node == nullptr)
    return {};
  if (node->is_table())
    return {table(key, keys).value()};
  if (!node->is_array_of_tables())
    fail(key, std::format("write '{0}' as tables: [[{0}]]", key));
  std::vector<TomlTable> tables;
  for (const toml::node& element : *node->as_array())
    tables.push_back({std::make_shared<const Source>(Source{source_->root, element.as_table(), source_->file}), keys});
  return tables;
}

template <class T>
std::optional<T> TomlTable::value(std::string_view key, const char* expected) const {
  const toml::node* node = source_->table->get(key);
  if (node != nullptr && !node->is<T>())
    fail(key, std::format("'{}' must be {}", key, expected));
  return node != nullptr ? node->value<T>() : std::nullopt;
}

std::optional<std::string> TomlTable::string(std::string_view key) const { return value<std::string>(key, "a string"); }
std::optional<bool> TomlTable::boolean(std::string_view key) const { return value<bool>(key, "true or false"); }

std::string TomlTable::required_string(std::string_view key) const {
  const auto text = string(key);
  if (!text)
    fail(key, std::format("the key '{}' is missing", key));
  return *text;
}

std::optional<std::uint64_t> TomlTable::number(std::string_view key) const {
  const auto number = value<std::int64_t>(key, "a whole number");
  if (number && *number < 0)
    fail(key, std::format("'{}' must not be negative", key));
  return number;
}

std::vector<std::string> TomlTable::strings(std::string_view key) const {
  const toml::array* array = source_->table->get_as<toml::array>(key);
  if (array == nullptr) {
    const auto one = value<std::string>(key, "a string or a list of strings");
    return one ? std::vector<std::string>{*one} : std::vector<std::string>{};
  }
  std::vector<std::string> strings;
  for (const toml::node& element : *array) {
    if (!element.is_string())
      fail(key, std::format("'{}' must hold only strings", key));
    strings.push_back(element.as_string()->get());
  }
  return strings;
}

bool TomlTable::has(std::string_view key) const { return source_->table->contains(key); }
std::size_t TomlTable::line() const { return source_->table->source().begin.line; }

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, node] : *source_->table)
    keys.emplace_back(key.str());
  return keys;
}

std::vector<std::string> TomlTable::scalars(std::string_view key) const {
  std::vector<std::string> texts;
  const auto add = [&](const toml::node& node) {
    if (!node.is_string() && !node.is_number())
      fail(key, std::format("'{}' must hold only strings and numbers", key));
    texts.push_back(node.is_string()    ? node.as_string()->get()
                    : node.is_integer() ? std::to_string(node.as_integer()->get())
                                        : std::format("{}", node.as_floating_point()->get()));
  };
  if (const toml::node* node = source_->table->get(key); node != nullptr && node->is_array())
    std::for_each(node->as_array()->begin(), node->as_array()->end(), add);
  else if (node != nullptr)
    add(*node);
  return texts;
}

std::map<std::string, std::string> TomlTable::dictionary(std::string_view key) const {
  std::map<std::string, std::string> entries;
  const toml::node* node = source_->table->get(key);
  if (node == nullptr)
    return entries;
  if (!node->is_table() || (!node->as_table()->empty() && !node->is_homogeneous<std::string>()))
    fail(key, std::format("write '{0}' as a table of strings: {0} = {{ name = \"...\" }}", key));
  for (const auto& [name, value] : *node->as_table())
    entries[std::string(name.str())] = value.as_string()->get();
  return entries;
}

Arguments TomlTable::words(std::string_view key) const { return located(key, string(key).value_or(""), split_words); }

std::optional<double> TomlTable::duration(std::string_view key) const {
  const auto written = string(key);
  return written ? std::optional(located(key, *written, parse_duration)) : std::nullopt;
}

} // namespace shakedown
