#include "generators/random/repair.hpp"

#include <algorithm>
#include <bit>

namespace shakedown {
namespace {

bool remove_statement(Program& program, std::uint32_t id) {
  Node* statement = nullptr;
  for_each_node_in(program, [&](Node& node) {
    if (node.op == Op::block && node.contains(id))
      for (Node& child : node.children)
        if (child.contains(id))
          statement = &child;
  });
  if (statement == nullptr)
    return false;
  if (statement->op == Op::declare)
    statement->children = {make(Op::list)};
  else if (statement->op == Op::return_ && !statement->children.empty())
    statement->children = {literal(1)};
  else
    *statement = make(Op::block);
  return true;
}

bool repair_operator(Node& node, const EvaluationError& evaluation_error, Types& types, RandomSource& random_source) {
  const Op op = is_store(node.op) ? node.compound_operator : node.op;
  const TypeInfo work = types[node.computation_type];
  const bool is_vector = work.kind == Kind::vector;
  const Type scalar = is_vector ? work.element : node.computation_type;
  const unsigned bits = types[scalar].bits;
  if (!types[scalar].is_integer())
    return false;
  Node& right = node.children.back();
  if (evaluation_error.rule.find("shift count") != std::string::npos) {
    const unsigned mask = std::bit_floor(bits) - 1;
    right = right.op == Op::literal ? literal(right.value & mask) : make(Op::bit_and, std::move(right), literal(mask));
    return true;
  }
  if (evaluation_error.rule.find("by zero") != std::string::npos) {
    if (!is_vector && op == node.op && !right.has_effects && !right.is_constant && random_source.percent(60)) {
      Node test = random_source.percent(50) ? right : make(Op::greater, right, literal(0));
      node = make(Op::conditional, std::move(test), std::move(node), literal(random_source.below(2)));
    } else {
      right = right.op == Op::literal ? literal(7) : make(Op::bit_or, std::move(right), literal(1));
      if (is_vector && types[right.children.empty() ? right.type : right.children[0].result].kind != Kind::vector)
        right = cast(scalar, std::move(right));
    }
    return true;
  }
  if (!types[scalar].is_signed)
    return false;
  const Type wrapping =
      is_vector ? types.vector_of(types.with_sign(scalar, false), work.count) : types.with_sign(scalar, false);
  if (is_vector) {
    const Type original = node.computation_type;
    for (Node& child : node.children)
      child = cast(types[child.result].kind == Kind::vector ? wrapping : types[wrapping].element, std::move(child));
    node = cast(original, std::move(node));
  } else if (node.op == Op::assign && !is_shift(op)) {
    right = cast(wrapping, std::move(right));
  } else if (is_store(node.op)) {
    return false;
  } else {
    Node& operand = node.children[0];
    const Type original = node.computation_type;
    // Narrowing keeps the arithmetic signed, which gives the optimiser more to assume.
    if (operand.op != Op::cast && !is_shift(op) && random_source.percent(25)) {
      operand = cast(types.integer_of_size(std::max(bits / 16, 1U), true), std::move(operand));
      return true;
    }
    operand = operand.op == Op::literal ? literal(types[wrapping].wrap(operand.value), wrapping)
                                        : cast(wrapping, std::move(operand));
    if (random_source.percent(40))
      node = cast(original, std::move(node));
  }
  return true;
}

} // namespace

bool repair(Program& program, const EvaluationError& evaluation_error, RandomSource& random_source) {
  Node* node =
      evaluation_error.kind == EvaluationError::Kind::limit ? nullptr : find_node(program, evaluation_error.node);
  if (node == nullptr)
    return false;
  const bool arithmetic = evaluation_error.rule.find("overflow") != std::string::npos ||
                          evaluation_error.rule.find("shift") != std::string::npos ||
                          evaluation_error.rule.find("by zero") != std::string::npos;
  if (arithmetic && (is_arithmetic(node->op) || node->op == Op::negate || is_store(node->op)) &&
      repair_operator(*node, evaluation_error, program.types, random_source))
    return true;
  if (node->op == Op::index && node->computation_type == basic::void_ &&
      evaluation_error.rule.find("bounds") != std::string::npos) {
    const std::uint64_t length = program.types[node->children[0].type].count;
    node->children[1] = make(Op::bit_and, std::move(node->children[1]), literal(std::bit_floor(length) - 1));
    return true;
  }
  return remove_statement(program, evaluation_error.node);
}

} // namespace shakedown
