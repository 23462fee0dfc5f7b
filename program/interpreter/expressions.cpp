#include "program/interpreter/evaluator.hpp"

namespace shakedown {

Value Evaluator::compute(const Node& node) {
  switch (node.op) {
  case Op::function: return Pointer{.slot = Pointer::function_slot, .offset = node.ref}.pack();
  case Op::deref:
    if (types_[node.type].kind == Kind::function || node.result == basic::void_)
      return evaluate(node.children[0]);
    [[fallthrough]];
  case Op::string:
  case Op::variable:
  case Op::member:
  case Op::index:
  case Op::compound_literal: {
    const LValue lvalue = locate(node);
    current_ = &node;
    return load(lvalue, node.type);
  }
  case Op::address: return address_of(node.children[0]);
  case Op::cast: {
    if (node.type == basic::void_)
      discarded_ = node.children.data();
    const Value value = evaluate(node.children[0]);
    current_ = &node;
    return convert(value, node.children[0].result, node.type);
  }
  case Op::negate:
  case Op::complement: {
    const Value operand = evaluate_as(node.children[0], node.computation_type);
    current_ = &node;
    const TypeInfo& type = types_[node.computation_type];
    return type.kind == Kind::vector ? vector_unary(node, operand) : arithmetic_.unary(node.op, type, operand);
  }
  case Op::logical_not: return convert(evaluate(node.children[0]), node.children[0].result, basic::bool_) ^ 1;
  case Op::logical_and: return test(node.children[0]) ? evaluate_as(node.children[1], basic::bool_) : 0;
  case Op::logical_or: return test(node.children[0]) ? 1 : evaluate_as(node.children[1], basic::bool_);
  case Op::comma:
  case Op::conditional: {
    const bool discarded = discarded_ == &node;
    const Node* chosen = &node.children[1];
    if (node.op == Op::comma)
      execute(node.children[0]);
    else if (!test(node.children[0]))
      ++chosen;
    discarded_ = discarded ? chosen : nullptr;
    return evaluate_as(*chosen, node.result);
  }
  case Op::assign:
  case Op::pre_step:
  case Op::post_step: return modify(node);
  case Op::call: return call(node);
  case Op::builtin: return builtin(node);
  case Op::block_value: {
    Value value = 0;
    if (block(node.children[0], false, &value) != Flow::next)
      unmodelled("a jump out of a statement expression");
    return value;
  }
  default: return binary(node);
  }
}

bool Evaluator::test(const Node& node) {
  const std::size_t pending = stores_.size();
  const Value value = evaluate(node);
  stores_.resize(pending);
  return !types_[node.result].is_integer() ? convert(value, node.result, basic::bool_) != 0 : value != 0;
}

Value Evaluator::change_type(Value value, Type from, Type to) {
  const TypeInfo &source = types_[from], &target = types_[to];
  if (source.is_arithmetic() && target.is_arithmetic())
    return arithmetic_.convert(value, source, target);
  if (target.kind == Kind::void_)
    return 0;
  if (source.kind == Kind::vector || target.kind == Kind::vector)
    return reinterpret(value, from, to);
  if (value == 0 || target.kind == Kind::record)
    return value;
  if (to.plain() == basic::bool_) {
    memory_.test_pointer(value);
    return 1;
  }
  if (source.kind != target.kind)
    unmodelled("a conversion between a pointer and an integer");
  Pointer pointer = Pointer::unpack(value);
  if (pointer.slot == Pointer::function_slot || source.element.plain() == target.element.plain())
    return value;
  // Clang takes the alignment on trust even for `memcpy`.
  if (memory_.is_misaligned(pointer, types_[target.element]))
    memory_.tolerate("a pointer is misaligned (C17 6.3.2.3p7)");
  // As another type, the pointer may reach all of its object, as `memcpy` and `container_of` need.
  pointer.low = 0;
  pointer.high = memory_.target(pointer).size;
  return pointer.pack();
}

Value Evaluator::binary(const Node& node) {
  if (node.unsequenced)
    memory_.sequencing.open(node.has_calls);
  const Value left = evaluate(node.children[0]);
  if (node.unsequenced)
    memory_.sequencing.next_operand();
  const Value right = evaluate(node.children[1]);
  if (node.unsequenced)
    memory_.sequencing.close();
  current_ = &node;
  return apply(node, node.op, left, right);
}

/// Reading a volatile object is a side effect, so two unsequenced reads of one are undefined (C17 5.1.2.3p2).
void Evaluator::require_distinct_volatiles(const Node& node) {
  const auto reads = [](const Node& operand, const auto& visit) {
    const auto walk = [&](const auto& self, const Node& inner) -> void {
      if (inner.op == Op::variable && inner.reads_volatile)
        visit(inner.ref);
      if (inner.op != Op::address)
        for (const Node& child : inner.children)
          self(self, child);
    };
    walk(walk, operand);
  };
  reads(node.children[0], [&](std::uint32_t left) {
    reads(node.children[1], [&](std::uint32_t right) {
      if (left == right && types_[program_.variables[left].type].is_scalar())
        unmodelled("two reads of one volatile object with no sequence point between");
    });
  });
}

Value Evaluator::apply(const Node& node, Op op, Value left, Value right) {
  const TypeInfo& type = types_[node.computation_type];
  if (node.children[0].reads_volatile && node.children[1].reads_volatile)
    require_distinct_volatiles(node);
  if (type.kind == Kind::pointer)
    return pointer_binary(node, op, left, right);
  if (type.kind == Kind::vector)
    return vector_binary(node, op, left, right);
  return arithmetic_.binary(op, type, convert(left, node.children[0].result, node.computation_type),
                            is_shift(op) ? right : convert(right, node.children[1].result, node.computation_type));
}

Value Evaluator::modify(const Node& node) {
  const Node& target = node.children[0];
  const std::size_t pending = stores_.size();
  const bool uses_stored = discarded_ != &node && node.op != Op::post_step;
  if (node.unsequenced)
    memory_.sequencing.open(node.has_calls);
  const LValue lvalue = locate(target);
  if (uses_stored && memory_[lvalue.at.slot].is_watched)
    unspecified("whether a volatile object is read for the value of an assignment to it (C17 6.5.16p3)");
  if (node.unsequenced) {
    if (node.compound_operator != Op::nothing && !node.has_calls) {
      memory_.counts_accesses = false;
      load(lvalue, target.type); // so that a store in the value clashes with it
      memory_.counts_accesses = true;
    }
    memory_.sequencing.next_operand();
  }
  Value value = node.op == Op::assign ? evaluate(node.children[1]) : 0;
  if (node.unsequenced)
    memory_.sequencing.close();
  current_ = &node;

  const TypeInfo& type = types_[target.type];
  const std::uint64_t begin = std::uint64_t{lvalue.at.offset} * 8 + lvalue.bit;
  const Store made{lvalue.at.slot, begin, begin + (lvalue.width != 0 ? lvalue.width : type.size * 8)};
  for (std::size_t at = pending; at < stores_.size(); ++at)
    if (stores_[at].slot == made.slot && stores_[at].begin < made.end && made.begin < stores_[at].end)
      Sequencing::unsequenced();
  stores_.push_back(made);

  Value old = 0;
  if (node.compound_operator == Op::nothing) {
    const Node& source = node.children[1];
    const Pointer& from = last_loaded_.at;
    if (source.is_lvalue && types_[source.type].kind != Kind::array && from.slot == made.slot && lvalue.width == 0 &&
        from.offset < made.end / 8 && lvalue.at.offset < from.offset + types_[source.type].size && source.bits == 0 &&
        (from.offset != lvalue.at.offset || types_[source.type].size != type.size))
      undefined("an object is assigned from one that it partly overlaps (C17 6.5.16.1p3)");
    value = convert(value, source.result, target.result);
  } else {
    // The target is read after any call in the value (C17 6.5.16.2p3).
    old = load(lvalue, target.type);
    if (node.op == Op::assign)
      value = apply(node, node.compound_operator, old, value);
    else if (type.kind == Kind::pointer)
      value = advance(Pointer::unpack(old), node.compound_operator == Op::add ? 1 : -1,
                      type.element.plain() == basic::void_ ? 1 : types_[type.element].size)
                  .pack();
    else
      value = arithmetic_.binary(node.compound_operator, types_[node.computation_type],
                                 convert(old, target.result, node.computation_type),
                                 convert(1, basic::int_, node.computation_type));
    value = convert(value, node.computation_type, target.result);
  }
  if (lvalue.width != 0)
    value = TypeInfo::wrap_to(value, lvalue.width, type.is_signed);
  store(lvalue, target.type, value);
  if (lvalue.in_union)
    forget_rest_of_unions(target, lvalue);
  return node.op == Op::post_step ? old : value;
}

} // namespace shakedown
