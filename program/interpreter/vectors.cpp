// GNU vectors. Lanes are not promoted: each operator works in the lane's own type.

#include "program/interpreter/evaluator.hpp"

namespace shakedown {

Value Evaluator::lane(Value vector, Type type, std::uint64_t number) {
  const TypeInfo& element = types_[types_[type].element];
  return memory_.load(LValue{.at = Pointer::unpack(vector)}.advanced(number * element.size), element);
}

template <class Lane>
Value Evaluator::build_vector(Type type, const Lane& lane) {
  const LValue lvalue = temporary(type);
  const TypeInfo& element = types_[types_[type].element];
  for (std::uint64_t number = 0; number < types_[type].count; ++number)
    memory_.store(lvalue.advanced(number * element.size), element, lane(number));
  result_.steps += types_[type].count;
  return lvalue.at.pack();
}

Value Evaluator::vector_unary(const Node& node, Value operand) {
  const TypeInfo& element = types_[types_[node.computation_type].element];
  return build_vector(node.computation_type, [&](std::uint64_t number) {
    return arithmetic_.unary(node.op, element, lane(operand, node.computation_type, number));
  });
}

Value Evaluator::vector_binary(const Node& node, Op op, Value left, Value right) {
  const Type element = types_[node.computation_type].element;
  const auto operand = [&](const Node& child, Value value, std::uint64_t number) {
    if (types_[child.result].kind == Kind::vector)
      return lane(value, child.result, number);
    return is_shift(op) && &child == &node.children[1] ? value : convert(value, child.result, element);
  };
  return build_vector(is_comparison(op) ? node.result : node.computation_type, [&](std::uint64_t number) {
    const Value result = arithmetic_.binary(op, types_[element], operand(node.children[0], left, number),
                                            operand(node.children[1], right, number));
    return is_comparison(op) ? -result : result;
  });
}

Value Evaluator::vector_builtin(const Node& node, ArgumentSpan arguments) {
  const Type source = arguments[0].type;
  const std::uint64_t lanes = types_[source].count;
  return build_vector(node.result, [&](std::uint64_t number) {
    if (arguments.size() == 1)
      return convert(lane(arguments[0].value, source, number), types_[source].element, types_[node.result].element);
    const auto chosen = static_cast<std::uint64_t>(is_builtin(node, Builtin::shuffle)
                                                       ? lane(arguments.back().value, arguments.back().type, number) %
                                                             (lanes * (arguments.size() - 1))
                                                       : arguments[number + 2].value);
    return lane(arguments[chosen / lanes].value, source, chosen % lanes);
  });
}

/// A cast to or from a vector keeps the bytes.
Value Evaluator::reinterpret(Value value, Type from, Type to) {
  const LValue lvalue = temporary(types_[to].kind == Kind::vector ? to : from);
  store(lvalue, from, value);
  return types_[to].kind == Kind::vector ? lvalue.at.pack() : memory_.load(lvalue, types_[to]);
}

} // namespace shakedown
