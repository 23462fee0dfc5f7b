// The inverse of semi-purification: each extra parameter of the copy becomes an assignment or a double's programme.

#include "harvest/case.hpp"

#include "harvest/literals.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>

namespace shakedown::harvest {
namespace {

class Inverter {
public:
  Inverter(const Unit& unit, const Definition& function, const SearchTrial& trial)
      : unit_(unit), function_(function), trial_(trial),
        case_{.id = std::format("{:08x}", hash_bytes(trial.input, hash_bytes(function.name)) >> 32),
              .input = trial.input,
              .is_alone = trial.wrote_static} {}

  Case run() {
    declare_objects();
    map_registers();
    set_inputs();
    programme_doubles();
    call();
    check_cells(&SearchTrial::Cell::after);
    if (case_.checks.empty()) // then it must leave its inputs as they are
      check_cells(&SearchTrial::Cell::before);
    check_shared();
    check_calls();
    return std::move(case_);
  }

private:
  /// An object as the test has it.
  struct Variable {
    std::string name;
    long first = 0, size = 1; ///< the index of its first element in the trial, and an element's size
    bool is_array = false;
    bool is_inline = false; ///< a scalar that is written where it is used
    const SearchTrial::Cell* only_cell = nullptr;
  };

  const TypeDescriptor& shape_of(long object) const { return unit_.shapes[trial_.objects[object].shape]; }
  bool is_root(long object) const { return trial_.objects[object].origin == sd_root_object; }
  bool is_registers(long object) const { return is_root(object) && unit_.roots[object].name.empty(); }
  void add(std::string line) { case_.setup.push_back(std::move(line)); }

  void declare_objects() {
    std::map<std::string, int> uses;
    for (const SearchTrial::Object& object : trial_.objects) {
      const TypeDescriptor& shape = unit_.shapes[object.shape];
      Variable& variable = variables_.emplace_back(Variable{object.name, 0, shape.size > 0 ? shape.size : 8});
      if (object.origin == sd_root_object || object.origin == sd_result_value)
        continue;
      variable.first = -((variable.size - 1 - object.low) / variable.size);
      const long count = std::max(1L, (object.high + variable.size - 1) / variable.size - variable.first);
      variable.is_inline = object.origin != sd_pointee && shape.is_scalar() && object.high == shape.size;
      variable.is_array =
          !variable.is_inline && (count > 1 || variable.first < 0 || (shape.size <= 1 && shape.kind != sd_struct));
      if (variable.is_inline)
        continue;
      variable.name = object.name.starts_with("callback_") ? "block" : plain_name(object.name);
      variable.name += "_" + std::to_string(++uses[variable.name]);
      const Spelling type = shape.size > 0 ? shape.spelling : Spelling{"long long @"};
      add("static " + type.declare(variable.name + (variable.is_array ? std::format("[{}]", count) : "")) + ";");
    }
    for (const SearchTrial::Cell& cell : trial_.cells)
      variables_[cell.object].only_cell = &cell;
  }

  void map_registers() {
    std::set<unsigned> roots = function_.roots;
    for (const SearchTrial::Cell& cell : trial_.cells)
      roots.insert(cell.object);
    for (const unsigned number : roots)
      if (is_registers(number)) {
        const sd_u64 address = unit_.roots[number].address;
        const std::string& name = variables_[number].name = std::format("at_{:x}", address);
        add(std::format("{} = sd_map_registers({:#x}, {});", shape_of(number).spelling.pointer().declare(name), address,
                        trial_.objects[number].high));
        case_.needs_hardware = true;
      }
  }

  std::string element(long object, long index, const std::string& rest) const {
    const Variable& variable = variables_[object];
    if (is_registers(object) && index == 0 && !rest.starts_with('['))
      return rest.empty() ? "*" + variable.name : variable.name + "->" + rest.substr(1);
    return variable.is_array || is_registers(object)
               ? std::format("{}[{}]{}", variable.name, index - variable.first, rest)
               : variable.name + rest;
  }

  std::string place(const SearchTrial::Cell& cell) const {
    return element(cell.object, std::stol(cell.path.substr(1)), cell.path.substr(cell.path.find(']') + 1));
  }

  /// The designators of the part of `shape` at `offset` that has the type `expected`.
  std::optional<std::string> part_at(const TypeDescriptor& shape, long offset, const TypeDescriptor& expected) const {
    if (offset == 0 && (shape.same == expected.same || expected.size == 0))
      return "";
    if (shape.kind == sd_array && offset <= shape.size) {
      const TypeDescriptor& inner = unit_.shapes[shape.element];
      if (const auto rest = part_at(inner, offset % inner.size, expected);
          rest && (offset < shape.size || rest->empty()))
        return std::format("[{}]{}", offset / inner.size, *rest);
    }
    for (const TypeDescriptor::Member& member : shape.members)
      if (member.width == 0 && offset >= member.offset)
        if (const auto rest = part_at(unit_.shapes[member.shape], offset - member.offset, expected))
          return (member.name.empty() ? "" : "." + member.name) + *rest;
    return std::nullopt;
  }

  std::string address(long object, long offset, const TypeDescriptor& pointee) {
    const Variable& variable = variables_[object];
    const long position = offset - variable.first * variable.size, index = position / variable.size;
    const bool is_sequence = variable.is_array || is_registers(object);
    const std::string start = is_sequence ? variable.name : "&" + variable.name;
    const std::string whole = index == 0 ? start : std::format("{} + {}", start, index);
    const char* cast = is_root(object) ? "(void *)" : ""; // it may be volatile
    if (position % variable.size == 0 && shape_of(object).same == pointee.same && pointee.size > 0)
      return is_root(object) ? std::format("(void *)({})", whole) : whole;
    const auto part =
        is_sequence || index == 0 ? part_at(shape_of(object), position % variable.size, pointee) : std::nullopt;
    if (part && !part->empty())
      return std::format("{}&{}", cast, element(object, index + variable.first, *part));
    if (position % variable.size == 0 && (index == 0 || shape_of(object).size > 0))
      return index == 0 ? "(void *)" + whole : std::format("(void *)({})", whole);
    case_.uses_layout = true;
    return std::format("(void *)((char *){} + {})", start, position);
  }

  std::string value_text(const TypeDescriptor& shape, const SearchTrial::Value& value) {
    if (shape.kind < sd_pointer)
      return number_literal(shape, value.bits);
    if (value.function >= 0)
      return shape.functions[value.function];
    return value.object >= 0 ? address(value.object, value.offset, unit_.shapes[shape.element]) : "0";
  }

  /// A parameter's or an effect's value.
  std::string whole_value(long object) {
    const Variable& variable = variables_[object];
    if (!variable.is_inline)
      return variable.name;
    return variable.only_cell != nullptr && variable.only_cell->before
               ? value_text(shape_of(object), *variable.only_cell->before)
               : "0";
  }

  void set_inputs() {
    std::vector<Element> of_roots, of_objects;
    Arguments others;
    for (const SearchTrial::Cell& cell : trial_.cells) {
      if (!cell.before || cell.path.empty() || variables_[cell.object].is_inline)
        continue;
      const TypeDescriptor& shape = unit_.shapes[cell.shape];
      const std::string target = shape_of(cell.object).has_read_only_registers && !cell.is_bit_field
                                     ? std::format("*({})&{}", shape.spelling.pointer().abstract(), place(cell))
                                     : place(cell);
      if (shape.is_integer())
        (is_root(cell.object) ? of_roots : of_objects).push_back({target, &shape, cell.before->bits});
      else if (is_root(cell.object) || cell.before->bits != 0)
        others.push_back(std::format("{} = {};", target, value_text(shape, *cell.before)));
    }
    case_.setup =
        case_.setup + others + statements_for(of_objects, Use::set_unless_zero) + statements_for(of_roots, Use::set);
  }

  std::string source_of(const SearchTrial::Effect& effect) {
    const Variable& source = variables_[effect.source];
    const TypeDescriptor& shape = shape_of(effect.source);
    if (source.is_inline)
      return std::format("SD_VALUE({}, {})", shape.spelling.abstract(), whole_value(effect.source));
    return std::format("{}{}, {}", source.is_array ? "" : "&", source.name,
                       effect.size > 0 ? "sizeof " + source.name : "0");
  }

  void programme_doubles() {
    for (const SearchTrial::Effect& effect : trial_.effects) {
      const std::string call = std::format("{}, {}", effect.call, effect.name);
      if (effect.source < 0) {
        case_.uses_layout = true;
        add(std::format("SD_COPIES({}, {}, {});", call, address(effect.target, 0, unit_.shapes[sd_void_shape]),
                        effect.size));
      } else if (effect.to == sd_to_object) {
        add(std::format("SD_CHANGES({}, {}, {});", call, variables_[effect.target].name, source_of(effect)));
      } else if (effect.to != sd_to_result) {
        add(std::format("SD_STORES({}, {}, {});", call, effect.to, source_of(effect)));
      } else if (whole_value(effect.source) != "0") {
        add(std::format("SD_RETURNS({}, {});", call, source_of(effect)));
      }
    }
    for (const SearchTrial::Change& change : trial_.changes) {
      const SearchTrial::Cell& cell = trial_.cells[change.cell];
      add(std::format("SD_BEFORE_READ({}, {}, {});", change.read, place(cell),
                      number_literal(unit_.shapes[cell.shape], change.bits)));
      case_.needs_hardware = case_.watches = true;
    }
  }

  void call() {
    Arguments arguments;
    for (long object = 0; object < std::ssize(trial_.objects); ++object)
      if (trial_.objects[object].origin == sd_parameter_value)
        arguments.push_back(whole_value(object));
    const TypeDescriptor& result = unit_.shapes[function_.result];
    if (!trial_.changes.empty())
      add("sd_watch(1);");
    add(std::format("{}sd_call_{}({});", result.size > 0 ? result.spelling.declare("result") + " = " : "",
                    function_.name, join(arguments, ", ")));
    if (!trial_.changes.empty())
      add("sd_watch(0);");
  }

  std::string check_of(const std::string& target, const TypeDescriptor& shape, const SearchTrial::Value& value) {
    if (value.only_sign)
      return std::format("SD_CHECK({} {} 0);", target, static_cast<sd_i64>(value.bits) < 0 ? '<' : '>');
    if (shape.kind == sd_real && std::isnan(std::bit_cast<double>(value.bits)))
      return std::format("SD_CHECK({0} != {0});", target);
    if (value.text)
      return std::format("SD_CHECK_TEXT({}, {});", target, string_literal(*value.text));
    if (shape.kind >= sd_pointer && value.bits != 0 && value.function < 0 &&
        (value.object < 0 || variables_[value.object].is_inline))
      return std::format("SD_CHECK({} != 0);", target);
    return std::format("SD_CHECK({} == {});", target, value_text(shape, value));
  }

  void check_cells(std::optional<SearchTrial::Value> SearchTrial::Cell::* when) {
    std::vector<Element> integers;
    std::vector<const SearchTrial::Cell*> cells;
    for (const SearchTrial::Cell& cell : trial_.cells)
      if (cell.*when && !cell.path.empty() && !variables_[cell.object].is_inline &&
          variables_[cell.object].name != "errno" &&
          (when == &SearchTrial::Cell::after ||
           (trial_.changes.empty() && trial_.effects.empty() && trial_.calls.empty())))
        cells.push_back(&cell);
    // The order is the same whatever the order of the stores, so that only a change of behaviour is a change.
    const auto order = [&](const SearchTrial::Cell* cell) {
      return std::tuple(trial_.objects[cell->object].origin != sd_result_value, variables_[cell->object].name,
                        cell->offset);
    };
    std::ranges::stable_sort(cells, {}, order);
    Arguments others;
    for (const SearchTrial::Cell* cell : cells)
      if (const TypeDescriptor& shape = unit_.shapes[cell->shape]; shape.is_integer() && !(cell->*when)->only_sign)
        integers.push_back({place(*cell), &shape, (cell->*when)->bits});
      else
        others.push_back(check_of(place(*cell), shape, *(cell->*when)));
    case_.checks = statements_for(integers, Use::check) + others;
  }

  /// The last value of a shared object shows that it was read that often.
  void check_shared() {
    std::map<std::size_t, sd_u64> last;
    for (const SearchTrial::Change& change : trial_.changes)
      last[change.cell] = change.bits;
    for (const auto& [number, bits] : last)
      if (const SearchTrial::Cell& cell = trial_.cells[number]; !cell.after)
        case_.checks = case_.checks + statements_for({{place(cell), &unit_.shapes[cell.shape], bits}}, Use::check);
  }

  void check_calls() {
    if (function_.doubles.empty() && trial_.calls.empty())
      return;
    std::string start = "sd_check_calls(";
    for (std::size_t at = 0; at == 0 || at < trial_.calls.size(); start.assign(start.size(), ' ')) {
      const std::size_t end = std::min(trial_.calls.find("); ", at), trial_.calls.size()) + 3;
      case_.checks.push_back(start + string_literal(trial_.calls.substr(at, end - at)));
      at = end;
    }
    case_.checks.back() += ");";
  }

  const Unit& unit_;
  const Definition& function_;
  const SearchTrial& trial_;
  Case case_;
  std::vector<Variable> variables_; ///< as `SearchTrial::objects`
};

} // namespace

Case invert(const Unit& unit, const Definition& function, const SearchTrial& trial) {
  return Inverter(unit, function, trial).run();
}

std::string opaque_pointer(const Definition& function) {
  return (function.is_only_inline ? std::format("extern __typeof__({0}) {0};\n", function.name) : "") +
         std::format("static {} = {};\n", function.pointer.declare("volatile sd_call_" + function.name), function.name);
}

} // namespace shakedown::harvest
