#pragma once

#include "program/analysis.hpp"

namespace shakedown {

/// C's typing rules, for one expression whose operands are already typed. Throws `Invalid`.
/// `analyse` is its only user.
class Typing {
public:
  explicit Typing(Program& program) : program_(program), types_(program.types) {}

  void derive(Node& node);
  /// Checks that `value` may be assigned to a `target` (C17 6.5.16.1).
  void require_assignable(Type target, const Node& value) const;
  /// Checks an initialiser, and gives each list in it its type.
  void require_initialiser(Type target, Node& value) const;
  void require_scalar(const Node& value) const;
  Type promoted(const Node& value) const;

private:
  const TypeInfo& info(const Node& node) const { return types_[node.result]; }
  Type type_of(Node& node);
  Type member(Node& node);
  Type index(Node& node);
  Type cast(const Node& node) const;
  Type unary(Node& node);
  Type binary(Node& node, Op op);
  Type vector_binary(Node& node, Op op);
  Type pointer_binary(Node& node, Op op);
  Type conditional(const Node& node);
  Type store(Node& node);
  Type call(Node& node);
  Type builtin(Node& node);
  Type generic_builtin(const Node& node);
  bool is_modifiable(Type type) const;
  bool point_alike(Type left, Type right) const;

  Program& program_;
  Types& types_;
};

void require(bool holds, const Node& node, const char* reason);

} // namespace shakedown
