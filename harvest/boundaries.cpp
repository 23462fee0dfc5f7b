#include "harvest/boundaries.hpp"

#include "generators/flag_space.hpp"

#include <bit>
#include <limits>

namespace shakedown::harvest {
namespace {

std::set<sd_u64> boundary_values(const TypeDescriptor& shape, sd_role role) {
  std::set<sd_u64> values;
  if (shape.kind == sd_real) {
    for (const double real : {0.0, 1.0, -1.0, 0.5, 1e-30, 1e30, -1e30, std::numeric_limits<double>::infinity()})
      values.insert(std::bit_cast<sd_u64>(real));
  } else if (!shape.enumerators.empty()) {
    for (const std::size_t at : {std::size_t{0}, shape.enumerators.size() / 2, shape.enumerators.size() - 1})
      values.insert(static_cast<sd_u64>(shape.enumerators[at].second));
  } else if (shape.kind == sd_bool) {
    values = {0, 1};
  } else if (role == sd_length) {
    values = {0, 1, 2, 7, 16, 33};
  } else if (shape.kind == sd_integer) {
    const sd_u64 top = sd_u64{1} << (8 * shape.size - 1);
    // The ends of the signed and the unsigned range, and those of a shift's count.
    values = {0, 1, 2, 15, 16, 31, 32, top - 1, top, ~sd_u64{0}};
  }
  return values;
}

} // namespace

std::vector<Slots> boundary_inputs(const Unit& unit, const Definition& function, std::size_t strength,
                                   std::uint64_t seed) {
  // Each choice is a key and a value. An axis that takes none gets a random value.
  const std::size_t most_axes = strength > 2 ? 4 : 8;
  std::vector<FlagSpace::Axis> axes;
  Slots pointers;
  for (unsigned number = 0; const Parameter& parameter : function.parameters) {
    const sd_u64 key = slot_of_parameter(number++);
    FlagSpace::Axis axis;
    for (const sd_u64 value : boundary_values(unit.shapes[parameter.shape], parameter.role))
      axis.choices.push_back({std::to_string(key), std::to_string(value)});
    if (!axis.choices.empty() && axes.size() < most_axes)
      axes.push_back(std::move(axis));
    if (unit.shapes[parameter.shape].kind == sd_pointer)
      pointers[key] = 1;
  }
  std::vector<Slots> inputs;
  if (axes.empty())
    return inputs;
  FlagSpace space(std::move(axes), {});
  space.plan(strength, seed);
  for (std::size_t number = 0; number < space.period(); ++number) {
    const std::vector<std::string> row = space.row(number);
    Slots& slots = inputs.emplace_back(pointers);
    for (std::size_t at = 0; at < row.size(); at += 2)
      slots[std::stoull(row[at])] = std::stoull(row[at + 1]);
  }
  return inputs;
}

} // namespace shakedown::harvest
