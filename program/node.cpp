#include "program/node.hpp"

#include <algorithm>
#include <array>

namespace shakedown {

std::string_view spelling(Op op) {
  static constexpr std::array<std::string_view, 25> spellings{"*",  "&",  "",   "-",  "~",  "!",  "*", "/", "%",
                                                              "+",  "-",  "<<", ">>", "&",  "^",  "|", "<", ">",
                                                              "<=", ">=", "==", "!=", "&&", "||", ","};
  return spellings.at(static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::deref));
}

Node cast(Type type, Node operand) {
  Node node = make(Op::cast, std::move(operand));
  node.type = type.plain();
  return node;
}

Node assign(Node target, Node value, Op compound_operator) {
  Node node = make(Op::assign, std::move(target), std::move(value));
  node.compound_operator = compound_operator;
  return node;
}

Node step(Op kind, Op direction, Node target) {
  Node node = make(kind, std::move(target));
  node.compound_operator = direction;
  return node;
}

Node as_block(Node statement) {
  if (statement.op == Op::block)
    return statement;
  return statement.op == Op::nothing ? make(Op::block) : make(Op::block, std::move(statement));
}

void hoist(Node& node, Node& descendant) {
  Node kept = std::move(descendant);
  node = std::move(kept);
}

bool same_tree(const Node& left, const Node& right) {
  const bool typed = left.op == Op::literal || left.op == Op::cast || left.op == Op::compound_literal;
  return left.op == right.op && left.compound_operator == right.compound_operator && left.ref == right.ref &&
         left.value == right.value && (!typed || left.type == right.type) &&
         std::ranges::equal(left.children, right.children, same_tree);
}

const Node* root_variable(const Node& lvalue) {
  const Node* node = &lvalue;
  while (node->op == Op::member || (node->op == Op::index && node->computation_type == basic::void_))
    node = node->children.data();
  return node->op == Op::variable ? node : nullptr;
}

} // namespace shakedown
