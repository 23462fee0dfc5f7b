// Statements, scopes and calls.
//
// A jump unwinds to the innermost block that holds its label, and then *seeks* down to it. Node ids are in preorder,
// so the way down is plain to see, and blocks on the way make their variables without running anything.

#include "program/interpreter/evaluator.hpp"

#include <algorithm>
#include <utility>

namespace shakedown {
namespace {

constexpr std::ptrdiff_t max_stack_bytes = 3 << 20;

void find_cases(const Node& node, std::vector<const Node*>& cases) {
  if (node.op == Op::case_ || node.op == Op::default_)
    cases.push_back(&node);
  if (node.op != Op::switch_ && !node.is_expression())
    for (const Node& child : node.children)
      find_cases(child, cases);
}

} // namespace

void Evaluator::bind(std::uint32_t variable, bool zeroed) {
  const Variable& declared = program_.variables[variable];
  const TypeInfo& type = types_[declared.type];
  bound_.emplace_back(variable, slots_[variable]);
  slots_[variable] =
      memory_.create(Origin::variable, declared.type, type.size, std::max(type.align, declared.aligned), zeroed);
  memory_[slots_[variable]].variable = variable;
}

void Evaluator::unbind(std::size_t depth) {
  for (; bound_.size() > depth; bound_.pop_back()) {
    const auto [variable, slot] = bound_.back();
    memory_.destroy(variable < slots_.size() ? std::exchange(slots_[variable], slot) : slot);
  }
}

void Evaluator::release_temporaries(std::size_t depth) {
  for (; temporaries_.size() > depth; temporaries_.pop_back())
    memory_.destroy(temporaries_.back());
}

bool Evaluator::full_test(const Node& node) {
  const std::size_t depth = temporaries_.size();
  const bool holds = test(node);
  release_temporaries(depth);
  return holds;
}

void Evaluator::declare(const Node& node) {
  const Type type = program_.variables[node.ref].type;
  const LValue lvalue = memory_.whole(slots_[node.ref]);
  if (node.children.empty())
    return memory_.forget(lvalue, lvalue.at.high);
  const bool partial =
      node.children[0].op == Op::list || (node.children[0].op == Op::string && types_[type].kind == Kind::array);
  if (partial)
    memory_.fill(lvalue, lvalue.at.high, 0);
  initialise(lvalue, type, node.children[0], false);
  if (partial)
    memory_.forget_padding(lvalue, type);
}

Evaluator::Flow Evaluator::execute(const Node& node, bool seeking) {
  if (node.is_expression() || node.op == Op::declare) {
    const std::size_t depth = temporaries_.size(), pending = stores_.size();
    discarded_ = &node;
    if (node.is_expression()) {
      evaluate(node);
    } else {
      if (options_.profile != nullptr)
        record(node, 0);
      declare(node);
    }
    stores_.resize(pending);
    release_temporaries(depth);
    return Flow::next;
  }
  count_step(node);
  if (options_.profile != nullptr)
    record(node, 0);
  switch (node.op) {
  case Op::block: return block(node, seeking);
  case Op::if_: {
    if (node.children[0].has_calls && !seeking && tests_setjmp(node.children[0]))
      return if_setjmp(node);
    const std::size_t depth = bound_.size(); // a compound literal in the condition ends with the statement
    const bool holds = seeking ? node.children[1].contains(jump_target_) : full_test(node.children[0]);
    const Flow flow = execute(node.children[holds ? 1 : 2], seeking);
    unbind(depth);
    return flow;
  }
  case Op::for_:
  case Op::do_: return loop(node, seeking);
  case Op::switch_: return choose_case(node, seeking);
  case Op::break_: return Flow::break_;
  case Op::continue_: return Flow::continue_;
  case Op::return_:
    discarded_ = nullptr;
    if (!node.children.empty())
      returned_ = evaluate_as(node.children[0], frame_.function->result);
    return Flow::return_;
  case Op::goto_: {
    const auto [entry, added] = labels_.try_emplace(&node);
    if (added)
      for_each_node(frame_.function->body, [&, &found = entry->second](const Node& other) {
        if (other.op == Op::label && other.ref == node.ref)
          found.push_back(&other);
      });
    jump_target_ = entry->second[0]->id;
    return Flow::jump;
  }
  default: return Flow::next;
  }
}

Evaluator::Flow Evaluator::block(const Node& node, bool seeking, Value* last_value) {
  const std::size_t depth = bound_.size();
  for (const Node& child : node.children)
    if (child.op == Op::declare)
      bind(child.ref);
  Flow flow = Flow::next;
  for (auto child = node.children.begin(); child != node.children.end() && flow == Flow::next;) {
    if (seeking) {
      child = std::ranges::partition_point(node.children, [&](const Node& other) { return other.end <= jump_target_; });
      if (child->is_expression())
        unmodelled("a jump into a statement expression");
    }
    if (last_value != nullptr && child + 1 == node.children.end() && child->is_expression()) {
      const std::size_t pending = stores_.size();
      *last_value = evaluate(*child);
      stores_.resize(pending);
      break;
    }
    flow = execute(*child, seeking);
    seeking = flow == Flow::jump && node.contains(jump_target_);
    if (seeking)
      flow = Flow::next;
    else
      ++child;
  }
  unbind(depth);
  return flow;
}

Evaluator::Flow Evaluator::loop(const Node& node, bool seeking) {
  const bool is_do = node.op == Op::do_;
  const Node &condition = node.children[1], &body = node.children[is_do ? 0 : 3];
  const std::size_t depth = bound_.size();
  if (node.children[0].op == Op::declare)
    bind(node.children[0].ref);
  if (!is_do && !seeking)
    execute(node.children[0]);
  Flow flow = Flow::next;
  for (bool entered = is_do || seeking; entered || condition.op == Op::nothing || full_test(condition);
       entered = false) {
    flow = execute(body, std::exchange(seeking, false));
    if (flow != Flow::next && flow != Flow::continue_)
      break;
    if (!is_do)
      execute(node.children[2]);
  }
  unbind(depth);
  return flow == Flow::return_ || flow == Flow::jump ? flow : Flow::next;
}

Evaluator::Flow Evaluator::choose_case(const Node& node, bool seeking) {
  const std::size_t depth = bound_.size();
  const Node* chosen = nullptr;
  if (!seeking) {
    const std::size_t pending = stores_.size(), temporaries = temporaries_.size();
    const Value value = evaluate_as(node.children[0], node.computation_type);
    stores_.resize(pending);
    release_temporaries(temporaries);
    const auto [entry, added] = labels_.try_emplace(&node);
    if (added)
      find_cases(node.children[1], entry->second);
    for (const Node* label : entry->second)
      if (label->op == Op::case_ ? label->value == value : chosen == nullptr)
        chosen = label;
    if (chosen != nullptr)
      jump_target_ = chosen->id;
  }
  const Flow flow = seeking || chosen != nullptr ? execute(node.children[1], true) : Flow::next;
  unbind(depth);
  return flow == Flow::break_ ? Flow::next : flow;
}

/// Evaluates `node`'s children from `first` on to `arguments_`, and returns where they start there.
std::size_t Evaluator::push_arguments(const Node& node, std::size_t first, const TypeInfo& signature) {
  const std::size_t start = arguments_.size(), pending = stores_.size();
  if (node.unsequenced)
    memory_.sequencing.open(node.has_calls && std::ranges::any_of(node.children, &Node::has_calls));
  for (std::size_t at = 0; at < node.children.size(); ++at) {
    const Node& child = node.children[at];
    Type type = child.result;
    if (at >= first && at - first < signature.fields.size())
      type = signature.fields[at - first].type;
    else if (signature.variadic && type == basic::float_)
      type = basic::double_;
    else if (signature.variadic)
      type = child.bits != 0 && child.bits < types_[basic::int_].bits ? basic::int_ : types_.promoted(type);
    if (node.unsequenced)
      memory_.sequencing.next_operand();
    const Value value = evaluate(child);
    current_ = &child;
    arguments_.push_back({convert(value, child.result, type), type});
  }
  if (node.unsequenced)
    memory_.sequencing.close();
  stores_.resize(pending);
  current_ = &node;
  return start;
}

Value Evaluator::call(const Node& node) {
  const bool discarded = discarded_ == &node;
  const TypeInfo& signature = types_[node.computation_type];
  const std::size_t start = push_arguments(node, 1, signature);
  const Pointer callee = Pointer::unpack(arguments_[start].value);
  if (callee.slot != Pointer::function_slot)
    undefined("the called pointer points to no function (C17 6.5.2.2p9)");
  const Function& function = program_.functions[callee.offset];
  if (!function.is_defined())
    unmodelled("a call to " + function.name);
  const auto parameter_type = [&](std::uint32_t ref) { return program_.variables[ref].type.plain(); };
  if (node.children[0].op != Op::function &&
      (function.result != signature.element || function.variadic != signature.variadic ||
       !std::ranges::equal(function.parameters, signature.fields, {}, parameter_type, &Field::type)))
    undefined("a function is called as another type (C17 6.5.2.2p9)");

  const std::optional<Value> value = invoke(function, start + 1);
  arguments_.resize(start);
  current_ = &node;
  if (!value && function.result != basic::void_ && !discarded)
    undefined("the value of a function that returned none is used (C17 6.9.1p12)");
  return value.value_or(0);
}

std::optional<Value> Evaluator::invoke(const Function& function, std::size_t first) {
  if (stack_base_ - static_cast<const char*>(__builtin_frame_address(0)) > max_stack_bytes)
    exceeded("its calls nest too deeply");
  const std::size_t depth = bound_.size(), pending = stores_.size(), allocated = frame_objects_.size();
  const Frame caller =
      std::exchange(frame_, {&function, first + function.parameters.size(), arguments_.size(), std::ssize(bound_)});
  const Memory::Purity caller_purity = memory_.purity;
  const std::uint64_t first_serial = memory_.get_next_serial();
  std::vector<Pointer> restricted;
  std::vector<std::pair<std::uint32_t, Pointer>> lists; // each `va_list` parameter's slot, and its original
  for (const std::uint32_t parameter : function.parameters) {
    const Type type = program_.variables[parameter].type;
    Value value = arguments_[first++].value;
    if (type.has(restrict_qualified) && Pointer::unpack(value).slot > Pointer::function_slot)
      value = restricted.emplace_back(memory_.restrict(Pointer::unpack(value))).pack();
    bind(parameter);
    store(memory_.whole(slots_[parameter]), type, value);
    if (types_[type].is_va_list)
      lists.emplace_back(slots_[parameter], Pointer::unpack(value));
  }
  const auto unrestrict = [&] {
    std::ranges::for_each(restricted.rbegin(), restricted.rend(),
                          [&](const Pointer& pointer) { memory_.unrestrict(pointer); });
  };
  for (const std::string_view attribute : function.attributes) {
    if (attribute == "const" || attribute == "pure")
      memory_.purity.first_writable = first_serial;
    if (attribute == "const")
      memory_.purity.first_readable = first_serial;
  }
  try {
    execute(function.body);
  } catch (const LongJump&) {
    unrestrict();
    throw;
  }
  unrestrict();
  // Not at the read itself, since a write that follows shows the program to be at fault.
  if (memory_.purity.has_read_mutable)
    unmodelled("a const or unsequenced function that reads an object which may change");
  memory_.purity = caller_purity;
  // Some ABIs pass a `va_list` by reference, so one that the callee has used is indeterminate (C17 7.16p3).
  for (const auto& [slot, original] : lists)
    if (const Object& own = memory_[slot];
        own.unknown()[0] != 0 ||
        !std::equal(own.bytes(), own.bytes() + own.size, memory_.target(original).bytes() + original.offset))
      memory_.forget({.at = original}, own.size);
  unbind(depth);
  for (; frame_objects_.size() > allocated; frame_objects_.pop_back())
    memory_.destroy(frame_objects_.back());
  stores_.resize(pending);
  frame_ = caller;
  return std::exchange(returned_, std::nullopt);
}

} // namespace shakedown
