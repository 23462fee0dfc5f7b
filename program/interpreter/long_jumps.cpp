// `_setjmp` and `_longjmp`, used as a try and a catch: the first is an `if`'s condition, and the second is called while
// that `if` runs.

#include "program/interpreter/evaluator.hpp"

#include <algorithm>
#include <utility>

namespace shakedown {
namespace {

/// No C library's `jmp_buf` is larger. Only such a buffer is right on every target.
constexpr std::uint32_t buffer_bytes = 1024;

} // namespace

/// The contexts of C17 7.13.1.1p4.
bool Evaluator::tests_setjmp(const Node& condition) {
  const bool wraps =
      condition.op == Op::logical_not || (is_comparison(condition.op) && condition.children[1].op == Op::literal);
  return is_builtin(wraps ? condition.children[0] : condition, Builtin::setjmp);
}

Evaluator::Flow Evaluator::if_setjmp(const Node& node) {
  if (memory_.sequencing.is_open())
    unmodelled("a _setjmp within an operand");
  const Frame frame = frame_;
  const std::size_t landing = landings_.size(), bound = bound_.size(), temporaries = temporaries_.size(),
                    arguments = arguments_.size(), stores = stores_.size(), allocated = frame_objects_.size();
  landings_.emplace_back();
  for (;;)
    try {
      setjmp_test_ = node.children.data();
      const bool holds = full_test(node.children[0]);
      const Flow flow = execute(node.children[holds ? 1 : 2]);
      landings_.pop_back();
      return flow;
    } catch (const LongJump& jump) {
      if (jump.landing != landing)
        throw;
      frame_ = frame;
      landings_.resize(landing + 1);
      landings_.back().result = jump.value;
      unbind(bound);
      release_temporaries(temporaries);
      arguments_.resize(arguments);
      stores_.resize(stores);
      for (; frame_objects_.size() > allocated; frame_objects_.pop_back())
        memory_.destroy(frame_objects_.back());
      // Each local that could have been changed is indeterminate, unless it is volatile (C17 7.13.2.1p3).
      for_each_node(frame_.function->body, [&](const Node& use) {
        const bool changes = is_store(use.op) && node.contains(use.id);
        const Node* root = changes || use.op == Op::address                        ? root_variable(use.children[0])
                           : types_[use.type].kind == Kind::array && use.is_lvalue ? root_variable(use)
                                                                                   : nullptr;
        if (root != nullptr && !types_.innermost(root->type).has(volatile_qualified) &&
            std::any_of(bound_.begin() + frame_.first_bound, bound_.end(),
                        [&](const auto& entry) { return entry.first == root->ref; }))
          memory_.forget(memory_.whole(slots_[root->ref]), types_[root->type].size);
      });
    }
}

Value Evaluator::jump_builtin(Builtin kind, const Node& node, ArgumentSpan arguments) {
  const Pointer pointer = Pointer::unpack(arguments[0].value);
  const Object& object = memory_.target(pointer);
  if (object.size != buffer_bytes || pointer.offset != 0 || object.origin != Origin::variable ||
      types_[object.type].element != basic::llong || node.children[0].op != Op::variable)
    unmodelled("a jump buffer other than an array of 128 long long");
  const Value buffer = pointer.slot;
  if (kind == Builtin::setjmp) {
    if (const Node* test = std::exchange(setjmp_test_, nullptr); test == nullptr || !test->contains(node.id))
      unmodelled("a _setjmp that is not the condition of an if");
    // The buffer now serves this landing alone.
    for (Landing& earlier : landings_)
      earlier.buffer = earlier.buffer == buffer ? 0 : earlier.buffer;
    landings_.back().buffer = buffer;
    memory_.forget(memory_.span(pointer, buffer_bytes), buffer_bytes);
    return landings_.back().result;
  }
  const auto landing = std::ranges::find(landings_, buffer, &Landing::buffer);
  if (landing == landings_.end())
    unmodelled("a _longjmp from outside the if of its _setjmp");
  if (!std::all_of(object.unknown(), object.unknown() + buffer_bytes, [](std::uint8_t bits) { return bits == 0xff; }))
    undefined("a jump buffer is overwritten (C17 7.13.2.1p2)");
  if (memory_.sequencing.is_open())
    unspecified("which operands are evaluated before a _longjmp");
  throw LongJump{static_cast<std::size_t>(landing - landings_.begin()),
                 arguments[1].value == 0 ? 1 : arguments[1].value};
}

} // namespace shakedown
