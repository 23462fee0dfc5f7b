#pragma once

#include "support/toml_file.hpp"

namespace shakedown {

/// One named value that a test is run with. It is systematic if it has `values`, and else drawn from its type.
struct Parameter {
  enum class Kind : std::uint8_t { integer, floating, text };
  using Bounds = std::pair<std::int64_t, std::int64_t>;

  std::string name;
  std::vector<std::string> values{};
  Kind kind = Kind::integer;
  unsigned bits = 32;
  bool is_signed = true;
  std::optional<Bounds> range{}; ///< of an integer
  Bounds length{0, 16};          ///< of a string
  std::optional<Bounds> list{};  ///< how many, if it is a list. Its items are separated by spaces
};

struct InputSpace {
  std::vector<Parameter> parameters;
  std::size_t strength = 0; ///< of the covering array; 0 for the full product
  std::uint64_t draws = 10; ///< for each systematic combination, if some parameter is random
};

/// A value for each parameter, in their order.
using Input = std::vector<std::string>;

constexpr std::uint64_t max_inputs = 100'000;

/// The `[[input]]` tables. Throws `Error`.
std::vector<Parameter> read_parameters(const TomlTable& table);
/// One empty input if there are no parameters. Throws `Error` beyond `max_inputs`.
std::vector<Input> inputs_of(const InputSpace& space, std::uint64_t seed);
/// As NAME=VALUE words, and back. The latter throws `Error` unless they name exactly the parameters.
std::vector<std::string> assignments_of(const InputSpace& space, const Input& input);
Input input_from(const InputSpace& space, const std::vector<std::string>& assignments);
/// What a time limit grows with: a list's items, a string's length, or a number's magnitude.
double size_of(const Parameter& parameter, const std::string& value);

} // namespace shakedown
