#include "suites/inputs.hpp"

#include "generators/flag_space.hpp"
#include "generators/random_source.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <format>
#include <limits>

namespace shakedown {
namespace {

constexpr std::int64_t max_length = 100'000;

std::optional<Parameter::Bounds> read_bounds(const TomlTable& table, const char* key, std::int64_t least,
                                             std::int64_t most) {
  const std::vector<std::string> ends = table.scalars(key);
  if (ends.empty())
    return std::nullopt;
  Parameter::Bounds bounds;
  const auto read = [](const std::string& text, std::int64_t& value) {
    return std::from_chars(text.data(), text.data() + text.size(), value).ptr == text.data() + text.size();
  };
  if (ends.size() > 2 || !read(ends.front(), bounds.first) || !read(ends.back(), bounds.second) ||
      bounds.first > bounds.second || bounds.first < least || bounds.second > most)
    table.fail(key, std::format("'{}' must be [LOW, HIGH], whole numbers from {} to {}", key, least, most));
  return bounds;
}

std::pair<__int128, __int128> limits(const Parameter& parameter) {
  const __int128 span = __int128{1} << parameter.bits;
  if (parameter.range)
    return *parameter.range;
  return parameter.is_signed ? std::pair(-span / 2, span / 2 - 1) : std::pair(__int128{0}, span - 1);
}

template <class Real>
std::vector<std::string> real_boundaries() {
  using Limits = std::numeric_limits<Real>;
  std::vector<std::string> values;
  for (const Real value : {Real{0}, Real{1}, Limits::denorm_min(), Limits::min(), 1 + Limits::epsilon(), Limits::max(),
                           Limits::infinity()})
    values = values + Arguments{std::format("{}", value), std::format("{}", -value)};
  return values + Arguments{"nan"};
}

std::vector<std::string> boundaries(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::floating)
    return parameter.bits == 32 ? real_boundaries<float>() : real_boundaries<double>();
  if (parameter.kind == Parameter::Kind::text)
    return {std::string(static_cast<std::size_t>(parameter.length.first), 'a'),
            std::string(static_cast<std::size_t>(parameter.length.second), '~')};
  const auto [low, high] = limits(parameter);
  std::vector<std::string> values;
  for (const __int128 value : {low, low + 1, __int128{-1}, __int128{0}, __int128{1}, high - 1, high})
    if (std::string text = std::format("{}", value);
        value >= low && value <= high && std::ranges::count(values, text) == 0)
      values.push_back(std::move(text));
  return values;
}

std::size_t between(RandomSource& random_source, Parameter::Bounds bounds) {
  return static_cast<std::size_t>(
      random_source.between(static_cast<int>(bounds.first), static_cast<int>(bounds.second)));
}

std::string draw_item(RandomSource& random_source, const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::text) {
    // An item of a list has no space, and is not empty.
    std::string text(std::max<std::size_t>(between(random_source, parameter.length), parameter.list ? 1 : 0), ' ');
    std::ranges::generate(text,
                          [&] { return static_cast<char>(random_source.between(parameter.list ? '!' : ' ', '~')); });
    return text;
  }
  if (random_source.percent(25))
    return random_source.pick(boundaries(parameter));
  const std::uint64_t bits = random_source.bytes(8);
  if (parameter.kind == Parameter::Kind::floating) {
    const double modest =
        std::ldexp(static_cast<double>(static_cast<std::int32_t>(bits)), random_source.between(-40, 0));
    const bool is_modest = random_source.percent(50);
    return parameter.bits == 32 ? std::format("{}", is_modest ? static_cast<float>(modest)
                                                              : std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                                : std::format("{}", is_modest ? modest : std::bit_cast<double>(bits));
  }
  const auto [low, high] = limits(parameter);
  return std::format("{}", low + bits % (high - low + 1));
}

std::string draw(RandomSource& random_source, const Parameter& parameter) {
  std::vector<std::string> items(parameter.list ? between(random_source, *parameter.list) : 1);
  std::ranges::generate(items, [&] { return draw_item(random_source, parameter); });
  return join(items, " ");
}

Parameter read_parameter(const TomlTable& table) {
  Parameter parameter{table.required_string("name"), table.scalars("values")};
  if (parameter.name.empty() || parameter.name.find_first_of("={} ") != std::string::npos ||
      std::ranges::count(std::vector<std::string>{"suite", "here", "binary"}, parameter.name) > 0)
    table.fail("name", std::format("'{}' cannot be the name of an input", parameter.name));
  const std::optional<std::string> typed = table.string("type");
  const std::string type = table.located("type", typed.value_or("i64"), [](const std::string& name) {
    return one_of("type", name, {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64", "string"});
  });
  parameter.kind = type == "string" ? Parameter::Kind::text
                   : type[0] == 'f' ? Parameter::Kind::floating
                                    : Parameter::Kind::integer;
  parameter.bits = type == "string" ? 8 : static_cast<unsigned>(std::stoul(type.substr(1)));
  parameter.is_signed = type[0] != 'u';
  const auto [low, high] = limits(parameter);
  parameter.range = read_bounds(table, "range", static_cast<std::int64_t>(low),
                                static_cast<std::int64_t>(std::min<__int128>(high, INT64_MAX)));
  parameter.length = read_bounds(table, "length", 0, max_length).value_or(parameter.length);
  parameter.list = read_bounds(table, "list", 0, max_length);
  const bool is_boundary = table.boolean("boundary").value_or(false);
  if (parameter.range && parameter.kind != Parameter::Kind::integer)
    table.fail("range", "only an integer has a 'range'");
  if (parameter.list && (!typed || is_boundary))
    table.fail("list", "a 'list' is drawn at random, so it needs a 'type', and no 'boundary'");
  if (parameter.values.empty() != (typed || parameter.range))
    table.fail("name", "an input needs either 'values', or a 'type' or a 'range'");
  if (is_boundary)
    parameter.values = boundaries(parameter);
  if (!typed && parameter.values.empty()) {
    const __int128 step = std::max<std::uint64_t>(table.number("step").value_or(1), 1);
    const auto [first, last] = limits(parameter);
    if ((last - first) / step >= max_inputs)
      table.fail("range", std::format("a range may have {} values; with a 'type', it is drawn from", max_inputs));
    for (__int128 value = first; value <= last; value += step)
      parameter.values.push_back(std::format("{}", value));
  }
  return parameter;
}

[[noreturn]] void refuse_size() {
  throw Error(std::format("it has more than {} inputs; try combine = \"pairs\", or fewer values", max_inputs));
}

/// The systematic parameters' values. The others' are left empty.
std::vector<Input> combinations(const InputSpace& space) {
  const std::vector<Parameter>& parameters = space.parameters;
  Input first;
  for (const Parameter& parameter : parameters)
    first.push_back(parameter.values.empty() ? "" : parameter.values[0]);
  std::vector<Input> rows{first};
  std::vector<FlagSpace::Axis> axes;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const std::vector<std::string>& values = parameters[at].values;
    if (values.size() > 1 && space.strength > 0)
      axes.emplace_back();
    if (const std::size_t before = rows.size(); space.strength == 0 && before * values.size() > max_inputs)
      refuse_size();
    for (std::size_t value = 1, before = rows.size(); value < values.size(); ++value) {
      // An axis's "none" stands for the first value.
      if (space.strength > 0)
        axes.back().choices.push_back({std::to_string(at), values[value]});
      for (std::size_t row = 0; space.strength == 0 && row < before; ++row)
        rows.emplace_back(rows[row])[at] = values[value];
    }
  }
  if (axes.empty())
    return rows;
  FlagSpace array(std::move(axes), {});
  try {
    array.plan(space.strength, 0);
  } catch (const Error&) {
    refuse_size();
  }
  if (array.period() > max_inputs)
    refuse_size();
  rows.assign(array.period(), first);
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (std::vector<std::string> chosen = array.row(row); !chosen.empty(); chosen.resize(chosen.size() - 2))
      rows[row][std::stoul(chosen[chosen.size() - 2])] = chosen.back();
  return rows;
}

} // namespace

std::vector<Parameter> read_parameters(const TomlTable& table) {
  std::vector<Parameter> parameters;
  for (const TomlTable& entry :
       table.tables("input", {"name", "values", "range", "step", "type", "boundary", "length", "list"})) {
    parameters.push_back(read_parameter(entry));
    if (std::ranges::count(parameters, parameters.back().name, &Parameter::name) > 1)
      entry.fail("name", std::format("two inputs are called '{}'", parameters.back().name));
  }
  return parameters;
}

std::vector<Input> inputs_of(const InputSpace& space, std::uint64_t seed) {
  std::vector<Input> rows = combinations(space), inputs;
  if (std::ranges::none_of(space.parameters, [](const Parameter& parameter) { return parameter.values.empty(); }))
    return rows;
  if (rows.size() * space.draws > max_inputs)
    refuse_size();
  for (std::size_t number = 0; number < rows.size() * space.draws; ++number) {
    RandomSource random_source(seed, number);
    Input& input = inputs.emplace_back(rows[number / space.draws]);
    for (std::size_t at = 0; at < input.size(); ++at)
      if (space.parameters[at].values.empty())
        input[at] = draw(random_source, space.parameters[at]);
  }
  return inputs;
}

std::vector<std::string> assignments_of(const InputSpace& space, const Input& input) {
  Arguments words;
  for (std::size_t at = 0; at < input.size(); ++at)
    words.push_back(space.parameters[at].name + "=" + input[at]);
  return words;
}

Input input_from(const InputSpace& space, const std::vector<std::string>& assignments) {
  Input input;
  std::vector<std::string> names;
  for (const Parameter& parameter : space.parameters) {
    names.push_back(parameter.name);
    for (const std::string& word : assignments)
      if (word.starts_with(parameter.name + "=") && input.size() + 1 == names.size())
        input.push_back(word.substr(parameter.name.size() + 1));
  }
  if (input.size() != names.size() || assignments.size() != names.size())
    throw Error(std::format("it needs one NAME=VALUE for each of {}", join(names, ", ")));
  return input;
}

double size_of(const Parameter& parameter, const std::string& value) {
  char* end = nullptr;
  const double number = std::abs(std::strtod(value.c_str(), &end));
  if (parameter.list)
    return static_cast<double>(std::ranges::count(value, ' ') + (value.empty() ? 0 : 1));
  return parameter.kind != Parameter::Kind::text && *end == 0 && std::isfinite(number)
             ? number
             : static_cast<double>(value.size());
}

} // namespace shakedown
