#include "program/typing.hpp"

#include "program/builtins.hpp"

#include <algorithm>
#include <bit>

namespace shakedown {
namespace {

/// A null pointer constant (C17 6.3.2.3p3), in the forms that people write.
bool is_null(const Node& node, const Types& types) {
  if (node.op == Op::cast)
    return types[node.type].element == basic::void_ && is_null(node.children[0], types);
  return node.op == Op::literal && node.value == 0 && types[node.type].is_integer();
}

} // namespace

void require(bool holds, const Node& node, const char* reason) {
  if (!holds)
    throw Invalid{reason, node.line};
}

void Typing::derive(Node& node) {
  node.is_lvalue = false;
  node.bits = 0;
  node.computation_type = basic::void_;
  node.type = type_of(node);
  const TypeInfo& type = types_[node.type];
  if (type.kind == Kind::array)
    node.result = types_.pointer_to(type.element);
  else
    node.result = type.kind == Kind::function ? types_.pointer_to(node.type) : node.type.plain();
}

Type Typing::type_of(Node& node) {
  switch (node.op) {
  case Op::literal: return node.type;
  case Op::string: node.is_lvalue = true; return types_.array_of(basic::char_, program_.strings[node.ref].size() + 1);
  case Op::variable: node.is_lvalue = true; return program_.variables[node.ref].type;
  case Op::function: return program_.type_of(program_.functions[node.ref]);
  case Op::member: return member(node);
  case Op::index: return index(node);
  case Op::deref:
    require(info(node.children[0]).kind == Kind::pointer, node, "the operand of * is not a pointer");
    node.is_lvalue = true;
    return info(node.children[0]).element;
  case Op::address:
    require((node.children[0].is_lvalue && node.children[0].bits == 0) || node.children[0].op == Op::function, node,
            "the operand of & has no address");
    return types_.pointer_to(node.children[0].type);
  case Op::cast: return cast(node);
  case Op::negate:
  case Op::complement: return unary(node);
  case Op::logical_not:
  case Op::logical_and:
  case Op::logical_or:
    for (const Node& child : node.children)
      require_scalar(child);
    return basic::int_;
  case Op::comma: node.bits = node.children[1].bits; return node.children[1].result;
  case Op::conditional: return conditional(node);
  case Op::assign:
  case Op::pre_step:
  case Op::post_step: return store(node);
  case Op::call: return call(node);
  case Op::builtin: return builtin(node);
  case Op::list: return basic::void_;
  case Op::compound_literal:
    require_initialiser(node.type, node.children[0]);
    node.is_lvalue = true;
    return node.type;
  case Op::block_value: {
    const std::vector<Node>& statements = node.children[0].children;
    if (statements.empty() || !statements.back().is_expression())
      return basic::void_;
    node.bits = statements.back().bits;
    return statements.back().result;
  }
  default: require(is_binary(node.op), node, "a statement stands for an expression"); return binary(node, node.op);
  }
}

void Typing::require_scalar(const Node& value) const {
  require(value.is_expression() && info(value).is_scalar(), value, "a scalar is required");
}

Type Typing::promoted(const Node& value) const {
  const Type declared = types_.promoted(value.result);
  const TypeInfo& type = info(value);
  if (value.bits == 0 || value.bits == type.bits)
    return declared;
  // GCC gives a bit-field a type of its own width, and keeps that through every operator. Clang keeps the declared
  // type, and promotes by width only where it sees the field itself. Accept only what comes out the same.
  const unsigned int_bits = types_[basic::int_].bits;
  const Type by_width = value.bits < int_bits || type.is_signed ? basic::int_ : basic::uint;
  const Node* source = &value;
  while (source->op == Op::comma)
    source = &source->children[1];
  const bool hidden = source->op == Op::post_step || source->op == Op::block_value;
  require(value.bits <= int_bits && !type.is_bit_int && (!hidden || by_width == declared), value,
          "GCC and Clang promote this bit-field differently");
  return by_width;
}

Type Typing::member(Node& node) {
  const Node& base = node.children[0];
  const TypeInfo& record = types_[base.type];
  require(record.kind == Kind::record && node.ref < record.fields.size() && record.fields[node.ref].named, node,
          "there is no such member");
  const Field field = record.fields[node.ref];
  node.is_lvalue = base.is_lvalue;
  node.bits = static_cast<std::uint8_t>(std::max(field.bits, 0));
  return types_.qualified(field.type, base.type.qualifiers());
}

Type Typing::index(Node& node) {
  const Node& base = node.children[0];
  const TypeInfo& type = info(base);
  require(info(node.children[1]).is_integer(), node, "the subscript is not an integer");
  if (type.kind == Kind::vector) {
    node.is_lvalue = base.is_lvalue;
    return type.element.with(base.type.qualifiers());
  }
  require(type.kind == Kind::pointer && types_[type.element].complete, node, "this cannot be subscripted");
  node.is_lvalue = true;
  node.computation_type = types_[base.type].kind == Kind::pointer ? base.result : basic::void_;
  return type.element;
}

Type Typing::cast(const Node& node) const {
  const TypeInfo &to = types_[node.type], &from = info(node.children[0]);
  const auto is = [&](Kind kind) { return to.kind == kind || from.kind == kind; };
  if (to.kind == Kind::void_)
    return node.type;
  if (is(Kind::vector))
    require(to.size == from.size && (to.kind == from.kind || is(Kind::integer)), node, "this vector cast is invalid");
  else
    require(to.is_scalar() && from.is_scalar() && !(is(Kind::pointer) && is(Kind::floating)), node,
            "this cast is invalid");
  return node.type;
}

Type Typing::unary(Node& node) {
  const TypeInfo& operand = info(node.children[0]);
  const TypeInfo& scalar = operand.kind == Kind::vector ? types_[operand.element] : operand;
  require(node.op == Op::negate ? scalar.is_arithmetic() : scalar.is_integer(), node, "the operand has a wrong type");
  return node.computation_type = promoted(node.children[0]);
}

Type Typing::binary(Node& node, Op op) {
  const TypeInfo &left = info(node.children[0]), &right = info(node.children[1]);
  if (left.kind == Kind::vector || right.kind == Kind::vector)
    return vector_binary(node, op);
  if (left.kind == Kind::pointer || right.kind == Kind::pointer)
    return pointer_binary(node, op);
  const bool integers_only = op == Op::remainder || (op >= Op::shift_left && op <= Op::bit_or);
  require(integers_only ? left.is_integer() && right.is_integer() : left.is_arithmetic() && right.is_arithmetic(), node,
          "an operand has a wrong type");
  node.computation_type =
      is_shift(op) ? promoted(node.children[0]) : types_.common(promoted(node.children[0]), promoted(node.children[1]));
  return is_comparison(op) ? basic::int_ : node.computation_type;
}

Type Typing::vector_binary(Node& node, Op op) {
  const bool vector_first = info(node.children[0]).kind == Kind::vector;
  const Node &vector = node.children[vector_first ? 0 : 1], &other = node.children[vector_first ? 1 : 0];
  const TypeInfo& lane = types_[info(vector).element];
  // Compilers refuse a scalar that would lose bits on its way into a lane.
  const bool fits_lane = (info(other).kind == lane.kind &&
                          other.result.index() <= std::max(info(vector).element.index(), basic::uchar.index())) ||
                         (info(other).is_integer() && other.is_constant);
  const bool alike = info(other).kind == Kind::vector
                         ? other.result == vector.result || (is_shift(op) && info(other).count == info(vector).count)
                         : fits_lane;
  require(alike, node, "the operands' lanes differ");
  require(lane.is_integer() || is_comparison(op) || (op <= Op::subtract && op != Op::remainder), node,
          "the lanes are not integers");
  node.computation_type = vector.result;
  return is_comparison(op) ? types_.vector_of(types_.integer_of_size(lane.size, true), info(vector).count)
                           : node.computation_type;
}

bool Typing::point_alike(Type left, Type right) const {
  const TypeInfo &a = types_[left], &b = types_[right];
  if (a.kind == Kind::array && b.kind == Kind::array)
    return (a.count == b.count || a.count == 0 || b.count == 0) &&
           (types_[a.element].is_integer() ? a.element.plain() == b.element.plain()
                                           : point_alike(a.element, b.element));
  // Compilers only warn of that. Any other difference is an error since GCC 14.
  const auto rank = [](Type type) { return (std::max(type.index(), basic::schar.index()) + 1) / 2; };
  const bool sign_alone = a.is_integer() && b.is_integer() && a.bits == b.bits && rank(left) == rank(right);
  return left.plain() == right.plain() || a.kind == Kind::void_ || b.kind == Kind::void_ || sign_alone;
}

Type Typing::pointer_binary(Node& node, Op op) {
  const Node &left = node.children[0], &right = node.children[1];
  const bool left_points = info(left).kind == Kind::pointer, both = left_points && info(right).kind == Kind::pointer;
  const Node& other = left_points ? right : left;
  node.computation_type = left_points ? left.result : right.result;
  require(!both || point_alike(info(left).element, info(right).element), node, "the pointers' types differ");
  require(!both || is_comparison(op) || info(left).element.plain() == info(right).element.plain(), node,
          "the pointers' types differ");
  if (is_comparison(op)) {
    require(both || is_null(other, types_), node, "a pointer is compared with a number");
    return basic::int_;
  }
  const TypeInfo& pointee = types_[types_[node.computation_type].element];
  require(pointee.size > 0 || pointee.kind == Kind::void_, node, "the pointee has no size");
  if (both && op == Op::subtract)
    return types_.with_sign(types_.size_type(), true);
  require(info(other).is_integer() && (op == Op::add || (op == Op::subtract && left_points)), node,
          "this pointer arithmetic is invalid");
  return node.computation_type;
}

Type Typing::conditional(const Node& node) {
  require_scalar(node.children[0]);
  const Node &yes = node.children[1], &no = node.children[2];
  if (info(yes).is_arithmetic() && info(no).is_arithmetic())
    return types_.common(promoted(yes), promoted(no));
  if (yes.result == no.result || (info(yes).kind == Kind::pointer && is_null(no, types_)))
    return yes.result;
  if (info(no).kind == Kind::pointer && is_null(yes, types_))
    return no.result;
  if (yes.result == basic::void_ || no.result == basic::void_)
    return basic::void_;
  const Type a = info(yes).element, b = info(no).element;
  require(info(yes).kind == Kind::pointer && info(no).kind == Kind::pointer && point_alike(a, b), node,
          "the arms' types differ");
  return types_.pointer_to((b.plain() == basic::void_ ? b : a).with(a.qualifiers() | b.qualifiers()));
}

bool Typing::is_modifiable(Type type) const {
  const Type inner = types_.innermost(type);
  return !inner.has(const_qualified) &&
         std::ranges::all_of(types_[inner].fields, [&](const Field& field) { return is_modifiable(field.type); });
}

Type Typing::store(Node& node) {
  const Node& target = node.children[0];
  require(target.is_lvalue && types_[target.type].kind != Kind::array && types_[target.type].complete &&
              is_modifiable(target.type),
          node, "the target cannot be modified");
  if (node.op != Op::assign) {
    require_scalar(target);
    // A `_BitInt` steps in its own type (C23 6.5.3.5p2).
    node.computation_type = info(target).is_arithmetic() && !info(target).is_bit_int
                                ? types_.common(promoted(target), basic::int_)
                                : target.result;
  } else if (node.compound_operator == Op::nothing) {
    require_assignable(target.type, node.children[1]);
  } else {
    const Type computed = binary(node, node.compound_operator);
    require(computed == target.result || (types_[computed].is_arithmetic() && info(target).is_arithmetic()), node,
            "the result does not fit the target");
  }
  node.bits = target.bits;
  return target.result;
}

void Typing::require_assignable(Type target, const Node& value) const {
  const TypeInfo &to = types_[target], &from = info(value);
  bool fits = target.plain() == value.result && to.complete;
  if (to.is_arithmetic())
    fits = from.is_arithmetic() || (target.plain() == basic::bool_ && from.kind == Kind::pointer);
  else if (to.kind == Kind::pointer)
    fits = is_null(value, types_) || (from.kind == Kind::pointer && point_alike(to.element, from.element));
  else if (to.kind == Kind::vector && is_comparison(value.op))
    fits = from.size == to.size && from.count == to.count && types_[to.element].is_integer();
  require(fits && value.is_expression(), value, "the value's type does not fit its target");
}

void Typing::require_initialiser(Type target, Node& value) const {
  const TypeInfo& type = types_[target];
  if (type.kind == Kind::array && value.op == Op::string) {
    require(types_[type.element].size == 1 && types_[type.element].bits == 8 && !types_[type.element].is_bit_int &&
                program_.strings[value.ref].size() <= type.count,
            value, "the string does not fit its array");
    return;
  }
  if (value.op != Op::list) {
    require_assignable(target, value);
    return;
  }
  value.type = value.result = target;
  std::size_t used = 0;
  if (type.is_sequence())
    for (; used < std::min<std::size_t>(value.children.size(), type.count); ++used)
      require_initialiser(type.element, value.children[used]);
  for (std::size_t field = type.is_union ? value.ref : 0; field < type.fields.size() && used < value.children.size();
       ++field)
    if (type.fields[field].named && !(type.is_union && used > 0))
      require_initialiser(type.fields[field].type, value.children[used++]);
  require(used == value.children.size(), value, "there are too many initialisers");
}

Type Typing::call(Node& node) {
  const TypeInfo& callee = info(node.children[0]);
  require(callee.kind == Kind::pointer && types_[callee.element].kind == Kind::function, node, "this is no function");
  const TypeInfo& type = types_[callee.element];
  const std::size_t given = node.children.size() - 1;
  require(given == type.fields.size() || (type.variadic && given > type.fields.size()), node,
          "the number of arguments is wrong");
  for (std::size_t at = 0; at < given; ++at)
    require_assignable(at < type.fields.size() ? type.fields[at].type : promoted(node.children[at + 1]),
                       node.children[at + 1]);
  node.computation_type = callee.element;
  return type.element;
}

Type Typing::builtin(Node& node) {
  require(!is_builtin(node, Builtin::barrier) || std::ranges::all_of(node.children, &Node::is_lvalue), node,
          "an operand of asm is no lvalue");
  require(!is_builtin(node, Builtin::expect) || node.children.size() != 2 || !node.children[1].has_effects, node,
          "compilers differ on whether the expected value is evaluated");
  std::string_view signature = builtin_info(node.ref).signature;
  if (signature[0] == '*')
    return generic_builtin(node);
  const bool variadic = signature.back() == '.';
  std::vector<Type> parameters;
  for (const char letter : signature.substr(1, signature.size() - (variadic ? 2 : 1)))
    parameters.push_back(signature_type(types_, letter));
  require(node.children.size() == parameters.size() || (variadic && node.children.size() > parameters.size()), node,
          "the number of arguments is wrong");
  for (std::size_t at = 0; at < node.children.size(); ++at)
    require_assignable(at < parameters.size() ? parameters[at] : promoted(node.children[at]), node.children[at]);
  const Type result = signature_type(types_, signature[0]);
  node.computation_type = types_.function(result, parameters, variadic);
  return result;
}

Type Typing::generic_builtin(const Node& node) {
  const std::vector<Node>& children = node.children;
  switch (builtin_info(node.ref).kind) {
  case Builtin::va_arg:
    require(children.size() == 1 && children[0].is_lvalue, node, "va_arg needs a list");
    return node.type;
  case Builtin::convert_vector:
    require(children.size() == 1 && info(children[0]).kind == Kind::vector &&
                info(children[0]).count == types_[node.type].count,
            node, "the numbers of lanes differ");
    return node.type;
  case Builtin::shuffle:
    require((children.size() == 2 || children.size() == 3) &&
                children[0].result == children[children.size() - 2].result && info(children[0]).kind == Kind::vector &&
                info(children.back()).count == info(children[0]).count &&
                types_[info(children.back()).element].is_integer(),
            node, "this shuffle is invalid");
    return children[0].result;
  case Builtin::shuffle_vector:
    require(children.size() > 2 && std::has_single_bit(children.size() - 2) && info(children[0]).kind == Kind::vector &&
                children[0].result == children[1].result &&
                std::all_of(children.begin() + 2, children.end(),
                            [&](const Node& lane) {
                              return lane.op == Op::literal && lane.value < u128{2} * info(children[0]).count;
                            }),
            node, "this shuffle is invalid");
    return types_.vector_of(info(children[0]).element, children.size() - 2);
  default:
    require(children.size() == 3 && info(children[0]).is_integer() && info(children[1]).is_integer() &&
                info(children[2]).kind == Kind::pointer && types_[info(children[2]).element].is_integer() &&
                info(children[2]).element.plain() != basic::bool_ && !info(children[2]).element.has(const_qualified),
            node, "an overflow builtin takes two integers and a pointer to one");
    return basic::bool_;
  }
}

} // namespace shakedown
