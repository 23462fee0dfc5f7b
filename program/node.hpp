#pragma once

#include "program/types.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

namespace shakedown {

/// What a node is. The comments give its `children`, then its other fields.
enum class Op : std::uint8_t {
  literal,  ///< `value` of `type`; a floating value is held as its bits
  string,   ///< `ref` into Program::strings
  variable, ///< `ref`
  function, ///< `ref`
  member,   ///< record; `ref` is the field. `p->m` is a member of a deref
  index,    ///< array, pointer or vector, subscript
  deref,
  address,
  cast, ///< operand; `type`
  negate,
  complement,
  logical_not,
  multiply,
  divide,
  remainder,
  add,
  subtract,
  shift_left,
  shift_right,
  bit_and,
  bit_xor,
  bit_or,
  less,
  greater,
  less_equal,
  greater_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
  comma,
  conditional,
  assign,           ///< target, value; `compound_operator` is the operator of a compound assignment, or `nothing`
  pre_step,         ///< target; `compound_operator` is add or subtract
  post_step,        ///< target; `compound_operator` is add or subtract
  call,             ///< callee, arguments...
  builtin,          ///< arguments...; `ref` into the table of builtins
  list,             ///< initialisers of the named members or elements in order; `ref` is a union's member
  compound_literal, ///< list; `type`
  block_value,      ///< block: a GNU statement expression

  // Statements. An expression may stand wherever a statement may.
  nothing,
  block,
  declare, ///< [initialiser]; `ref`
  if_,     ///< condition, block, block
  for_,    ///< first, condition, step, block; any of the first three may be `nothing`
  do_,     ///< block, condition
  switch_, ///< value, block
  case_,   ///< `value`; labels are statements of their own
  default_,
  label, ///< `ref`
  goto_, ///< `ref`
  break_,
  continue_,
  return_, ///< [value]
};

/// An expression or statement, as it is written: implicit conversions are not nodes. So a tree means just what its
/// printed text means, however it was edited. `analyse` derives the rest.
struct Node {
  Op op = Op::nothing;
  Op compound_operator = Op::nothing;
  Type type{}; ///< given where `Op` says so, else derived; an lvalue's keeps its qualifiers
  std::uint32_t ref = 0;
  std::uint32_t line = 0; ///< into Program::lines; 0 for none
  u128 value = 0;
  std::vector<Node> children{};

  // Derived by `analyse`.
  std::uint32_t id = 0; ///< number in preorder; the subtree is [id, end)
  std::uint32_t end = 0;
  Type result{}; ///< `type` after lvalue conversion and decay
  Type
      computation_type{}; ///< the type that an operator computes in; for `index`, void unless it goes through a pointer
  std::uint8_t bits = 0;  ///< width, if the value comes from a bit-field
  bool is_lvalue = false;
  bool has_effects = false;
  bool has_calls = false;
  bool is_constant = false; ///< neither reads nor writes an object
  bool reads_volatile = false;
  bool only_sign_used = false; ///< it is only tested, or compared with zero
  bool unsequenced = false;    ///< its operands could interfere with one another

  bool is_expression() const { return op < Op::nothing; }
  bool contains(std::uint32_t other) const { return id <= other && other < end; }
};

constexpr bool is_arithmetic(Op op) { return op >= Op::multiply && op <= Op::bit_or; }
constexpr bool is_comparison(Op op) { return op >= Op::less && op <= Op::not_equal; }
constexpr bool is_shift(Op op) { return op == Op::shift_left || op == Op::shift_right; }
constexpr bool is_binary(Op op) { return op >= Op::multiply && op <= Op::comma; }
constexpr bool is_store(Op op) { return op >= Op::assign && op <= Op::post_step; }
constexpr bool is_label(Op op) { return op >= Op::case_ && op <= Op::label; }

/// The C spelling of a unary or binary operator.
std::string_view spelling(Op op);

/// Calls `visit` on each node, parents first.
template <class N, class Visit>
void for_each_node(N& node, const Visit& visit) {
  visit(node);
  for (auto& child : node.children)
    for_each_node(child, visit);
}

/// Calls `visit` on each node, kids first, so that it may replace the node.
template <class Visit>
void rewrite_nodes(Node& node, const Visit& visit) {
  for (Node& child : node.children)
    rewrite_nodes(child, visit);
  visit(node);
}

template <class... Children>
Node make(Op op, Children... children) {
  Node node{.op = op};
  node.children.reserve(sizeof...(children));
  (node.children.push_back(std::move(children)), ...);
  return node;
}

/// A node whose `ref` matters.
template <class... Children>
Node refer(Op op, std::uint32_t ref, Children... children) {
  Node node = make(op, std::move(children)...);
  node.ref = ref;
  return node;
}

/// `value` must already be wrapped to `type`.
inline Node literal(u128 value, Type type = basic::int_) { return {.op = Op::literal, .type = type, .value = value}; }
inline Node variable(std::uint32_t ref) { return refer(Op::variable, ref); }
Node cast(Type type, Node operand);
Node assign(Node target, Node value, Op compound_operator = Op::nothing);
Node step(Op kind, Op direction, Node target);
/// The statement itself if it is a block, else a block of it.
Node as_block(Node statement);
/// Replaces `node` with one of its own descendants.
void hoist(Node& node, Node& descendant);
/// Whether two trees are written alike.
bool same_tree(const Node& left, const Node& right);
/// The variable that an lvalue is or is part of, if no pointer lies between; else null.
const Node* root_variable(const Node& lvalue);

} // namespace shakedown
