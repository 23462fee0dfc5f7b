// A concolic walk: every value is concrete, as in the trial, and those that depend on an input also have a term.
// Pointers are only concrete. The walk checks little, since the search runs whatever comes of it.

#include "harvest/path.hpp"

#include "program/builtins.hpp"
#include "program/interpreter/arithmetic.hpp"

#include <algorithm>
#include <utility>

namespace shakedown::harvest {
namespace {

constexpr std::size_t max_steps = 30'000, max_terms = 4000, max_depth = 40;

/// Thrown where the walk can go no further. The path so far still holds.
struct Stop {};

struct Datum {
  u128 value = 0; ///< for a pointer, the offset; for a struct, where it lies
  std::optional<z3::expr> term{};
  long object = -1;
  std::string function{};
};

class Walk {
public:
  Walk(z3::context& context, const Program& program, const Unit& unit, const SearchTrial& trial)
      : z3_(context), program_(program), types_(program.types), unit_(unit), trial_(trial), arithmetic_(types_.model()),
        objects_(std::ssize(trial.objects)) {}

  Path path;

  void run(const Function& function) {
    for (const SearchTrial::Cell& cell : trial_.cells)
      if (cell.before && !cell.is_bit_field)
        add_input(cell);
    std::vector<Datum> arguments;
    for (long object = 0; object < std::ssize(trial_.objects); ++object)
      if (trial_.objects[object].origin == sd_parameter_value && arguments.size() < function.parameters.size())
        arguments.push_back(load({.object = object}, program_.variables[function.parameters[arguments.size()]].type));
    invoke(function, arguments);
  }

private:
  enum class Flow : std::uint8_t { next, break_, continue_, return_, jump };
  struct Stored {
    Datum datum;
    std::uint64_t size;
  };
  using Address = std::pair<long, long>;

  static Address address(const Datum& pointer, long more = 0) {
    return {pointer.object, static_cast<long>(pointer.value) + more};
  }
  static Datum moved(const Datum& pointer, u128 bytes) { return {pointer.value + bytes, {}, pointer.object}; }

  void add_input(const SearchTrial::Cell& cell) {
    const TypeDescriptor& shape = unit_.shapes[cell.shape];
    const SearchTrial::Value& value = *cell.before;
    Datum datum{shape.kind == sd_pointer ? static_cast<u128>(value.offset) : u128{value.bits}, {}, value.object};
    if (shape.kind == sd_function_pointer)
      datum = {.function = value.function >= 0 ? shape.functions[value.function] : ""};
    if (shape.kind == sd_integer) {
      datum.term = z3_.bv_const(std::to_string(cell.key).c_str(), 8 * shape.size);
      path.unknowns.emplace_back(cell.key, *datum.term);
    }
    memory_.insert({{cell.object, cell.offset}, {datum, static_cast<std::uint64_t>(shape.size)}});
  }

  // Memory.

  Datum load(const Datum& place, Type type) {
    const TypeInfo& info = types_[type];
    if (info.kind == Kind::array || info.kind == Kind::record || info.kind == Kind::function)
      return place;
    const auto found = memory_.find(address(place));
    if (place.object < 0 || (found != memory_.end() && found->second.size != info.size) || info.kind == Kind::floating)
      throw Stop();
    Datum datum = found != memory_.end() ? found->second.datum : Datum{};
    if (info.is_integer())
      datum.value = info.wrap(datum.value);
    return datum;
  }

  void copy(const Datum& to, const Datum& from, long size) {
    const std::vector<std::pair<Address, Stored>> parts(memory_.lower_bound(address(from)),
                                                        memory_.lower_bound(address(from, size)));
    memory_.erase(memory_.lower_bound(address(to)), memory_.lower_bound(address(to, size)));
    for (const auto& [at, stored] : parts)
      memory_.insert({address(to, at.second - address(from).second), stored});
  }

  void store(const Datum& place, Type type, const Datum& datum) {
    if (types_[type].kind == Kind::record)
      return copy(place, datum, static_cast<long>(types_[type].size));
    memory_.insert_or_assign(address(place), Stored{datum, types_[type].size});
  }

  void initialise(const Datum& place, Type type, const Node& value) {
    const TypeInfo& info = types_[type];
    if (value.op == Op::string && info.kind == Kind::array)
      return copy(place, locate(value), static_cast<long>(info.size));
    if (value.op != Op::list)
      return store(place, type, as(value, type));
    for (std::size_t next = info.is_union ? value.ref : 0; const Node& child : value.children) {
      if (info.kind == Kind::array)
        initialise(moved(place, u128{next} * types_[info.element].size), info.element, child);
      else
        initialise(member(place, info, next), info.fields[next].type, child);
      ++next;
    }
  }

  static Datum member(const Datum& record, const TypeInfo& type, std::size_t number) {
    if (type.kind != Kind::record || type.fields[number].is_bit_field())
      throw Stop();
    return moved(record, type.fields[number].bit_offset / 8);
  }

  long global(std::uint32_t variable) {
    if (globals_.contains(variable))
      return globals_[variable];
    const auto root = std::ranges::find(unit_.roots, plain_name(program_.variables[variable].name), &Root::name);
    if (root != unit_.roots.end())
      return root - unit_.roots.begin();
    const long object = globals_[variable] = objects_++;
    const auto declared = std::ranges::find(program_.globals, variable, &Node::ref);
    if (declared != program_.globals.end() && !declared->children.empty())
      initialise({.object = object}, program_.variables[variable].type, declared->children[0]);
    return object;
  }

  Datum locate(const Node& node) {
    switch (node.op) {
    case Op::variable: return {.object = locals_.contains(node.ref) ? locals_[node.ref] : global(node.ref)};
    case Op::function: return {.function = program_.functions[node.ref].name};
    case Op::deref: return evaluate(node.children[0]);
    case Op::member: return member(evaluate(node.children[0]), types_[node.children[0].type], node.ref);
    case Op::index: {
      const Datum base = evaluate(node.children[0]);
      return moved(base, fixed(evaluate(node.children[1])) * types_[node.type].size);
    }
    case Op::string: {
      const Datum text{.object = objects_++};
      for (u128 at = 0; const char c : program_.strings[node.ref])
        store(moved(text, at++), basic::char_, {static_cast<u128>(c)});
      return text;
    }
    default: throw Stop();
    }
  }

  // Values.

  z3::expr term(const Datum& datum, unsigned bits) {
    return datum.term ? *datum.term
                      : z3_.bv_val(static_cast<std::uint64_t>(datum.value), 64).extract(bits - 1, 0).simplify();
  }
  static unsigned width(const TypeInfo& type) {
    if (!type.is_integer() || type.size > 8 || type.is_bit_int)
      throw Stop();
    return 8 * type.size;
  }
  z3::expr from_truth(const z3::expr& truth, unsigned bits) {
    return z3::ite(truth, z3_.bv_val(1, bits), z3_.bv_val(0, bits));
  }

  /// The concrete value, which the path then has to keep.
  u128 fixed(const Datum& datum) {
    if (datum.term)
      path.steps.push_back({*datum.term == term({datum.value}, datum.term->get_sort().bv_size())});
    return datum.value;
  }

  static bool is_set(const Datum& datum) { return datum.value != 0 || datum.object >= 0 || !datum.function.empty(); }

  bool branch(const Node& node, bool way, const std::optional<z3::expr>& holds) {
    path.ways.emplace(node.id, way);
    if (holds)
      path.steps.push_back({way ? *holds : !*holds, node.id, way});
    return way;
  }

  bool test(const Node& node) {
    const Datum datum = evaluate(node);
    return branch(node, is_set(datum), datum.term ? std::optional(*datum.term != 0) : std::nullopt);
  }

  Datum convert(Datum datum, Type from, Type to) {
    const TypeInfo &source = types_[from], &target = types_[to];
    if (to.plain() == basic::bool_)
      return {is_set(datum) ? 1U : 0U, datum.term ? std::optional(from_truth(*datum.term != 0, 8)) : std::nullopt};
    if (target.kind == Kind::pointer && source.is_integer() && fixed(datum) != 0) {
      const Root* root = registers_at(unit_, static_cast<sd_u64>(datum.value));
      return root != nullptr ? Datum{datum.value - root->address, {}, root - unit_.roots.data()} : throw Stop();
    }
    if (!target.is_arithmetic())
      return {datum.value, {}, datum.object, datum.function};
    const unsigned old = width(source), bits = width(target);
    if (datum.term && bits != old)
      datum.term = bits < old         ? datum.term->extract(bits - 1, 0)
                   : source.is_signed ? z3::sext(*datum.term, bits - old)
                                      : z3::zext(*datum.term, bits - old);
    datum.value = target.wrap(datum.value);
    return datum;
  }
  Datum as(const Node& node, Type type) { return convert(evaluate(node), node.result, type); }

  z3::expr comparison(Op op, bool is_signed, const z3::expr& a, const z3::expr& b) {
    switch (op) {
    case Op::less: return is_signed ? a < b : z3::ult(a, b);
    case Op::greater: return comparison(Op::less, is_signed, b, a);
    case Op::less_equal: return !comparison(Op::less, is_signed, b, a);
    case Op::greater_equal: return !comparison(Op::less, is_signed, a, b);
    case Op::equal: return a == b;
    default: return a != b;
    }
  }

  static z3::expr operation(Op op, bool is_signed, const z3::expr& a, const z3::expr& b) {
    switch (op) {
    case Op::multiply: return a * b;
    case Op::divide: return is_signed ? a / b : z3::udiv(a, b);
    case Op::remainder: return is_signed ? z3::srem(a, b) : z3::urem(a, b);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::shift_left: return z3::shl(a, b);
    case Op::shift_right: return is_signed ? z3::ashr(a, b) : z3::lshr(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_xor: return a ^ b;
    default: return a | b;
    }
  }

  Datum integers(Op op, const TypeInfo& type, const Datum& left, const Datum& right) {
    const unsigned bits = width(type);
    Datum result{arithmetic_.binary(op, type, left.value, right.value)};
    if (!left.term && !right.term)
      return result;
    if (++terms_ > max_terms)
      throw Stop();
    const z3::expr a = term(left, bits), b = term(right, bits);
    if (is_comparison(op)) {
      result.term = from_truth(comparison(op, type.is_signed, a, b), width(types_[basic::int_]));
      return result;
    }
    result.term = operation(op, type.is_signed, a, b);
    if (right.term && (op == Op::divide || op == Op::remainder || is_shift(op)))
      path.steps.push_back({is_shift(op) ? z3::ult(b, static_cast<int>(bits)) : b != 0});
    if (type.is_signed && (op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::shift_left))
      path.steps.push_back({operation(op, true, z3::sext(a, bits), z3::sext(b, bits)) == z3::sext(*result.term, bits)});
    return result;
  }

  Datum apply(const Node& node, Op op, const Datum& left, const Datum& right, Type right_type) {
    const Type left_type = node.children[0].result;
    const TypeInfo& type = types_[node.computation_type];
    if (type.kind != Kind::pointer)
      return integers(op, type, convert(left, left_type, node.computation_type),
                      convert(right, right_type, node.computation_type));
    const u128 size = std::max<std::uint64_t>(types_[type.element].size, 1);
    if (is_comparison(op)) {
      const bool is_same = left.object == right.object && left.function == right.function;
      return {is_same ? arithmetic_.binary(op, types_[basic::llong], left.value, right.value)
                      : u128{op == Op::not_equal}};
    }
    if (types_[left_type].is_integer())
      return moved(right, fixed(left) * size);
    if (types_[right_type].is_integer())
      return moved(left, (op == Op::add ? fixed(right) : -fixed(right)) * size);
    return {static_cast<u128>(static_cast<i128>(left.value - right.value) / static_cast<i128>(size))};
  }

  Datum modify(const Node& node) {
    const Node& target = node.children[0];
    const Datum place = locate(target);
    const Type given = node.op == Op::assign ? node.children[1].result : basic::int_;
    const Datum operand = node.op == Op::assign ? evaluate(node.children[1]) : Datum{1};
    const Datum old = node.compound_operator == Op::nothing ? Datum{} : load(place, target.type);
    const Datum value =
        node.compound_operator == Op::nothing
            ? convert(operand, given, target.result)
            : convert(apply(node, node.compound_operator, old, operand, given), node.computation_type, target.result);
    store(place, target.type, value);
    return node.op == Op::post_step ? old : value;
  }

  Datum evaluate(const Node& node) {
    if (++steps_ > max_steps)
      throw Stop();
    switch (node.op) {
    case Op::literal: return {node.value};
    case Op::address: return locate(node.children[0]);
    case Op::cast: return as(node.children[0], node.type);
    case Op::negate:
      return integers(Op::subtract, types_[node.computation_type], {}, as(node.children[0], node.computation_type));
    case Op::complement:
      return integers(Op::bit_xor, types_[node.computation_type], {types_[node.computation_type].wrap(~u128{0})},
                      as(node.children[0], node.computation_type));
    case Op::logical_not: return {test(node.children[0]) ? 0U : 1U};
    case Op::logical_and: return {test(node.children[0]) && test(node.children[1]) ? 1U : 0U};
    case Op::logical_or: return {test(node.children[0]) || test(node.children[1]) ? 1U : 0U};
    case Op::comma: evaluate(node.children[0]); return evaluate(node.children[1]);
    case Op::conditional: return as(node.children[test(node.children[0]) ? 1 : 2], node.result);
    case Op::call: return call(node);
    case Op::builtin: return is_builtin(node, Builtin::expect) ? as(node.children[0], node.result) : throw Stop();
    default: break;
    }
    if (is_store(node.op))
      return modify(node);
    if (!is_binary(node.op))
      return load(locate(node), node.type);
    const Datum left = evaluate(node.children[0]);
    return apply(node, node.op, left, evaluate(node.children[1]), node.children[1].result);
  }

  // Calls and statements.

  Datum masked(const std::vector<Datum>& arguments, Type type) {
    // The walk does not see a shared object change, so it may have come to another call than the trial did.
    const auto argument = [&](int number) { return number < std::ssize(arguments) ? arguments[number] : throw Stop(); };
    Datum result;
    ++calls_;
    for (const SearchTrial::Effect& effect : trial_.effects) {
      if (effect.call != calls_)
        continue;
      if (effect.to == sd_to_result)
        result = load({.object = effect.source}, type);
      else
        copy(effect.to == sd_to_object ? Datum{.object = effect.target} : argument(effect.to),
             effect.source >= 0 ? Datum{.object = effect.source} : argument(0), effect.size);
    }
    return result;
  }

  Datum call(const Node& node) {
    const std::string name = evaluate(node.children[0]).function;
    const auto callee = std::ranges::find(program_.functions, name, &Function::name);
    const bool is_masked = name.starts_with(double_prefix);
    if (!is_masked && (callee == program_.functions.end() || !callee->is_defined() ||
                       callee->parameters.size() != node.children.size() - 1))
      throw Stop();
    std::vector<Datum> arguments;
    for (std::size_t at = 1; at < node.children.size(); ++at)
      arguments.push_back(is_masked ? evaluate(node.children[at])
                                    : as(node.children[at], program_.variables[callee->parameters[at - 1]].type));
    return is_masked ? masked(arguments, node.result) : invoke(*callee, arguments);
  }

  Datum invoke(const Function& function, const std::vector<Datum>& arguments) {
    if (++depth_ > max_depth)
      throw Stop();
    auto outer = std::exchange(locals_, {});
    const Function* caller = std::exchange(function_, &function);
    for (std::size_t at = 0; at < arguments.size(); ++at)
      store({.object = locals_[function.parameters[at]] = objects_++}, program_.variables[function.parameters[at]].type,
            arguments[at]);
    for_each_node(function.body, [&](const Node& node) {
      if (node.op == Op::declare)
        locals_[node.ref] = objects_++;
    });
    while (execute(function.body) == Flow::jump) {
    }
    locals_ = std::move(outer);
    function_ = caller;
    --depth_;
    return returned_;
  }

  /// Sets `sought_` to the label that the value selects.
  void random_source(const Node& node) {
    const Type type = types_.promoted(node.children[0].result);
    const Datum value = as(node.children[0], type);
    const Node* chosen = nullptr;
    const auto search = [&](const auto& self, const Node& inner) -> void {
      if (chosen != nullptr && chosen->op == Op::case_)
        return;
      const Datum label{types_[type].wrap(inner.value)};
      if (inner.op == Op::default_ ||
          (inner.op == Op::case_ &&
           branch(inner, label.value == value.value,
                  value.term ? std::optional(*value.term == term(label, width(types_[type]))) : std::nullopt)))
        chosen = &inner;
      if (inner.op != Op::switch_ && !inner.is_expression())
        for (const Node& child : inner.children)
          self(self, child);
    };
    search(search, node.children[1]);
    sought_ = chosen;
  }

  Flow loop(const Node& node) {
    const bool is_for = node.op == Op::for_;
    const Node &condition = node.children[1], &body = node.children[is_for ? 3 : 0];
    const auto goes_on = [&] { return condition.op == Op::nothing || test(condition); };
    if (is_for && sought_ == nullptr && (execute(node.children[0]), !goes_on()))
      return Flow::next;
    do {
      if (const Flow flow = execute(body); flow != Flow::next && flow != Flow::continue_)
        return flow == Flow::break_ ? Flow::next : flow;
    } while ((is_for ? execute(node.children[2]) : Flow::next), goes_on());
    return Flow::next;
  }

  /// While a label is `sought_`, only the statements that hold it are entered.
  Flow execute(const Node& node) {
    if (sought_ != nullptr && !node.contains(sought_->id))
      return Flow::next;
    if (++steps_ > max_steps)
      throw Stop();
    if (&node == sought_)
      sought_ = nullptr;
    switch (node.op) {
    case Op::block:
      for (const Node& child : node.children)
        if (const Flow flow = execute(child); flow != Flow::next)
          return flow;
      return Flow::next;
    case Op::declare:
      if (!node.children.empty())
        initialise({.object = locals_[node.ref]}, program_.variables[node.ref].type, node.children[0]);
      return Flow::next;
    case Op::if_:
      return execute(
          node.children[(sought_ != nullptr ? node.children[1].contains(sought_->id) : test(node.children[0])) ? 1
                                                                                                               : 2]);
    case Op::for_:
    case Op::do_: return loop(node);
    case Op::switch_: {
      if (sought_ == nullptr)
        random_source(node);
      const Flow flow = sought_ != nullptr ? execute(node.children[1]) : Flow::next;
      return flow == Flow::break_ ? Flow::next : flow;
    }
    case Op::goto_:
      for_each_node(function_->body, [&](const Node& other) {
        sought_ = other.op == Op::label && other.ref == node.ref ? &other : sought_;
      });
      return Flow::jump;
    case Op::break_: return Flow::break_;
    case Op::continue_: return Flow::continue_;
    case Op::return_:
      returned_ = node.children.empty() ? Datum{} : as(node.children[0], function_->result);
      return Flow::return_;
    default:
      if (node.is_expression())
        evaluate(node);
      return Flow::next;
    }
  }

  z3::context& z3_;
  const Program& program_;
  const Types& types_;
  const Unit& unit_;
  const SearchTrial& trial_;
  Arithmetic arithmetic_;
  long objects_; ///< the trial's objects keep their numbers
  std::map<Address, Stored> memory_;
  std::map<std::uint32_t, long> globals_, locals_;
  const Function* function_ = nullptr;
  const Node* sought_ = nullptr;
  Datum returned_;
  std::size_t steps_ = 0, terms_ = 0, depth_ = 0;
  unsigned calls_ = 0;
};

} // namespace

Path follow(z3::context& context, const Program& program, const Function& function, const Unit& unit,
            const SearchTrial& trial) {
  Walk walk(context, program, unit, trial);
  try {
    walk.run(function);
  } catch (const Stop&) {            // NOLINT(bugprone-empty-catch): the path so far is the result
  } catch (const EvaluationError&) { // NOLINT(bugprone-empty-catch)
  } catch (const z3::exception&) {   // NOLINT(bugprone-empty-catch): as for an object that is read as another type
  }
  return std::move(walk.path);
}

} // namespace shakedown::harvest
