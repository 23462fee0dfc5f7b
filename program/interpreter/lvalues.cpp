// Lvalues, pointers and initialisers.

#include "program/bits.hpp"
#include "program/interpreter/evaluator.hpp"

namespace shakedown {
namespace {

LValue field_of(LValue lvalue, const TypeInfo& record, const Field& field, std::uint64_t field_size) {
  lvalue.at.offset += static_cast<std::uint32_t>(field.bit_offset / 8);
  lvalue.at.low = lvalue.at.offset;
  lvalue.in_union |= record.is_union;
  if (field.is_bit_field()) {
    lvalue.bit = field.bit_offset % 8;
    lvalue.width = static_cast<std::uint8_t>(field.bits);
  } else if (field_size > 0) { // a flexible array reaches as far as its object does
    lvalue.at.high = lvalue.at.offset + static_cast<std::uint32_t>(field_size);
  }
  return lvalue;
}

/// How much of its union a member takes.
std::uint64_t bytes_used(const Field& member, const Types& types) {
  return member.is_bit_field() ? (static_cast<unsigned>(member.bits) + 7) / 8 : types[member.type].size;
}

Pointer decayed(Pointer pointer, const TypeInfo& array) {
  pointer.low = pointer.offset;
  if (array.count > 0)
    pointer.high = pointer.offset + static_cast<std::uint32_t>(array.size);
  return pointer;
}

/// Any count beyond an object's size is as bad as another, and a clamped one cannot overflow.
i128 element_count(Value value, const TypeInfo& type) {
  constexpr i128 far = i128{1} << 40;
  return type.is_signed ? std::clamp(static_cast<i128>(value), -far, far)
                        : static_cast<i128>(std::min<Value>(value, far));
}

} // namespace

LValue Evaluator::locate(const Node& node) {
  switch (node.op) {
  case Op::variable:
    if (slots_[node.ref] == 0)
      unmodelled(program_.variables[node.ref].name + ", which is defined elsewhere");
    return memory_.whole(slots_[node.ref]);
  case Op::member: return locate_member(node);
  case Op::index: {
    LValue lvalue;
    const Pointer pointer = element_address(node, &lvalue);
    if (node.computation_type != basic::void_)
      return memory_.dereference(pointer, node.type);
    if (types_[node.type].size > pointer.high - pointer.offset)
      memory_.out_of_bounds(pointer);
    lvalue.at = pointer;
    return lvalue;
  }
  case Op::deref: {
    const Value pointer = evaluate(node.children[0]);
    current_ = &node;
    return memory_.dereference(Pointer::unpack(pointer), node.type);
  }
  case Op::string: {
    const std::string& text = program_.strings[node.ref];
    if (string_slots_[node.ref] == 0) {
      string_slots_[node.ref] = memory_.create(Origin::string, node.type, text.size() + 1, 1, true);
      std::ranges::copy(text, memory_[string_slots_[node.ref]].bytes());
    }
    return memory_.span(memory_.whole(string_slots_[node.ref]).at, 0);
  }
  case Op::compound_literal: {
    // One object serves for as long as its block runs (C17 6.5.2.5p5, p16).
    const TypeInfo& type = types_[node.type];
    const std::uint32_t key = ~node.id;
    auto bound = std::ranges::find(bound_.begin() + frame_.first_bound, bound_.end(), key,
                                   [](const auto& entry) { return entry.first; });
    if (bound == bound_.end())
      bound = bound_.emplace(bound, key, memory_.create(Origin::temporary, node.type, type.size, type.align, true));
    const LValue lvalue = memory_.whole(bound->second);
    memory_.fill(lvalue, type.size, 0);
    const bool is_static = frame_.function == nullptr;
    initialise(lvalue, node.type, node.children[0], is_static);
    if (!is_static)
      memory_.forget_padding(lvalue, node.type);
    return lvalue;
  }
  default: return {.at = Pointer::unpack(evaluate(node)), .is_const = true}; // a struct or vector value
  }
}

LValue Evaluator::locate_member(const Node& node) {
  const TypeInfo& record = types_[node.children[0].type];
  const Field& field = record.fields[node.ref];
  LValue lvalue = field_of(locate(node.children[0]), record, field, types_[field.type].size);
  if (record.is_union && memory_[lvalue.at.slot].type != basic::void_) {
    const Type member = types_.innermost(field.type).plain();
    lvalue.through = types_[member].kind == Kind::record ? member : basic::void_;
  }
  return lvalue;
}

/// The address of an `index` node. If it subscripts an array or vector, `array` gets the place of that.
Pointer Evaluator::element_address(const Node& node, LValue* array) {
  const Node &base = node.children[0], &subscript = node.children[1];
  if (node.unsequenced)
    memory_.sequencing.open(node.has_calls);
  Pointer pointer;
  if (node.computation_type == basic::void_) {
    *array = locate(base);
    pointer = decayed(array->at, types_[base.type]);
  } else {
    pointer = Pointer::unpack(evaluate(base));
  }
  if (node.unsequenced)
    memory_.sequencing.next_operand();
  const Value count = evaluate(subscript);
  if (node.unsequenced)
    memory_.sequencing.close();
  current_ = &node;
  return advance(pointer, element_count(count, types_[subscript.result]), types_[node.type].size);
}

Value Evaluator::address_of(const Node& node) {
  if (node.op == Op::function)
    return evaluate(node);
  if (node.op == Op::deref)
    return evaluate(node.children[0]);
  LValue array;
  return (node.op == Op::index ? element_address(node, &array) : locate(node).at).pack();
}

Pointer Evaluator::advance(Pointer pointer, i128 elements, std::uint64_t element_size) {
  memory_.target(pointer);
  const i128 offset = pointer.offset + elements * element_size;
  if (offset < pointer.low || offset > pointer.high)
    memory_.out_of_bounds(pointer);
  pointer.offset = static_cast<std::uint32_t>(offset);
  return pointer;
}

Value Evaluator::pointer_binary(const Node& node, Op op, Value left, Value right) {
  const TypeInfo &left_type = types_[node.children[0].result], &right_type = types_[node.children[1].result];
  const std::uint64_t size = std::max<std::uint64_t>(types_[types_[node.computation_type].element].size, 1);
  const Pointer a = Pointer::unpack(left), b = Pointer::unpack(right);
  if (!is_comparison(op) && left_type.is_integer())
    return advance(b, element_count(left, left_type), size).pack();
  if (!is_comparison(op) && right_type.is_integer())
    return advance(a, element_count(right, right_type) * (op == Op::add ? 1 : -1), size).pack();

  if (op == Op::equal || op == Op::not_equal) {
    memory_.test_pointer(left);
    memory_.test_pointer(right);
    if (a.slot != b.slot && a.slot > Pointer::function_slot && b.slot > Pointer::function_slot) {
      const Object &first = memory_.target(a), &second = memory_.target(b);
      if ((a.offset == first.size && b.offset == 0) || (b.offset == second.size && a.offset == 0))
        unspecified("whether one object follows another in memory (C17 6.5.9p6)");
      if (first.origin == Origin::string && second.origin == Origin::string)
        unspecified("whether two string literals are distinct (C17 6.4.5p7)");
    }
    return (a.slot == b.slot && a.offset == b.offset) == (op == Op::equal);
  }
  if (&memory_.target(a) != &memory_.target(b))
    undefined("pointers into different objects are ordered or subtracted (C17 6.5.8p5)");
  const std::int64_t distance = std::int64_t{a.offset} - b.offset;
  if (op == Op::subtract && distance % static_cast<std::int64_t>(size) != 0)
    undefined("pointers that are not into one array are subtracted (C17 6.5.6p9)");
  if (op == Op::subtract)
    return static_cast<Value>(distance / static_cast<std::int64_t>(size));
  return arithmetic_.binary(op, types_[basic::llong], static_cast<Value>(distance), 0);
}

LValue Evaluator::temporary(Type type) {
  // The program may not modify it (C17 6.2.4p8).
  temporaries_.push_back(memory_.create(Origin::temporary, type.plain().with(const_qualified), types_[type].size,
                                        types_[type].align, false));
  return memory_.whole(temporaries_.back());
}

void Evaluator::require_watchable(const LValue& lvalue, Type type) {
  if (const Object& object = memory_[lvalue.at.slot]; object.is_watched && types_[type].kind != Kind::array &&
                                                      (!type.has(volatile_qualified) || !types_[type].is_integer()))
    undefined("a volatile object is accessed as another type (C17 6.7.3p7)");
}

Value Evaluator::load(const LValue& lvalue, Type type) {
  const TypeInfo& info = types_[type];
  require_watchable(lvalue, type);
  last_loaded_ = lvalue;
  if (info.is_scalar())
    return memory_.load(lvalue, info);
  if (info.kind == Kind::array)
    return decayed(lvalue.at, info).pack();
  if (info.is_va_list)
    return lvalue.at.pack(); // no copy, so that `invoke` can spoil the original
  const LValue copy = temporary(type);
  memory_.copy(copy, lvalue, info.size);
  return copy.at.pack();
}

void Evaluator::store(const LValue& lvalue, Type type, Value value) {
  const TypeInfo& info = types_[type];
  require_watchable(lvalue, type);
  if (info.is_scalar())
    return memory_.store(lvalue, info, value);
  memory_.copy(lvalue, {.at = Pointer::unpack(value)}, info.size);
  memory_.forget_padding(lvalue, type);
}

/// A store to a member leaves the rest of the union unspecified (C17 6.2.6.1p7).
void Evaluator::forget_rest_of_unions(const Node& target, const LValue& lvalue) {
  // Only a path of members has offsets that are known without evaluating anything again.
  LValue start = lvalue;
  for (const Node* node = &target; node->op == Op::member; node = node->children.data()) {
    const TypeInfo& record = types_[node->children[0].type];
    const Field& field = record.fields[node->ref];
    start.at.offset -= static_cast<std::uint32_t>(field.bit_offset / 8);
    const std::uint64_t used = bytes_used(field, types_);
    if (record.is_union)
      memory_.forget(start.advanced(used), record.size - used);
  }
}

/// Static storage starts as zeros, padding included. Other storage must be zeroed by the caller.
void Evaluator::initialise(LValue lvalue, Type type, const Node& initialiser, bool is_static) {
  const TypeInfo& info = types_[type];
  if (info.kind == Kind::array && initialiser.op == Op::string) {
    const std::string& text = program_.strings[initialiser.ref];
    std::ranges::copy(text, memory_[lvalue.at.slot].bytes() + lvalue.at.offset);
    return;
  }
  if (initialiser.op != Op::list) {
    const Value value = evaluate(initialiser);
    current_ = &initialiser;
    return store(lvalue, type, convert(value, initialiser.result, type.plain()));
  }
  if (options_.profile != nullptr)
    record(initialiser, 0);
  if (initialiser.unsequenced)
    memory_.sequencing.open(true); // C17 6.7.9p23
  std::size_t next = info.is_union ? initialiser.ref : 0;
  for (const Node& child : initialiser.children) {
    if (initialiser.unsequenced)
      memory_.sequencing.next_operand();
    if (info.is_sequence()) {
      initialise(lvalue.advanced(next++ * types_[info.element].size), info.element, child, is_static);
      continue;
    }
    while (!info.fields[next].named)
      ++next;
    const Field& field = info.fields[next++];
    initialise(field_of(lvalue, info, field, types_[field.type].size), field.type, child, is_static);
  }
  if (initialiser.unsequenced)
    memory_.sequencing.close();
  if (info.is_union && !is_static && !info.fields.empty()) {
    const Field& member = info.fields[initialiser.ref];
    const std::uint64_t used = bytes_used(member, types_);
    memory_.forget_padding(lvalue, member.type);
    memory_.forget(lvalue.advanced(used), info.size - used);
  }
}

} // namespace shakedown
