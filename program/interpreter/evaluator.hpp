#pragma once

#include "program/builtins.hpp"
#include "program/interpreter/arithmetic.hpp"
#include "program/interpreter/memory.hpp"

namespace shakedown {

/// The interpreter proper: walks an analysed program's tree. Its methods are spread over this folder by subject.
class Evaluator {
public:
  /// `comparison_magnitude` scales the results of `strcmp` and its like. With 0, a use of more than their sign stops
  /// it.
  Evaluator(const Program& program, RunOptions options, int comparison_magnitude = 0);
  /// Whether the run stopped at such a use.
  bool needs_comparison_magnitude() const { return needs_comparison_magnitude_; }

  Execution run_main();
  Execution run_on_image(std::uint32_t function, std::span<const std::uint32_t> objects, std::string_view mask,
                         std::string& image);
  std::string declared_image(std::span<const std::uint32_t> objects);

private:
  /// How a statement ended. After `jump`, statements skip ahead to `jump_target_`.
  enum class Flow : std::uint8_t { next, break_, continue_, return_, jump };
  /// Thrown by `exit` and `abort`.
  struct Exit {};
  struct Argument {
    Value value;
    Type type;
  };
  /// A store that no sequence point has followed yet.
  struct Store {
    std::uint32_t slot;
    std::uint64_t begin, end; ///< in bits
  };
  struct Frame {
    const Function* function = nullptr;
    std::size_t first_vararg = 0, end_vararg = 0;
    std::ptrdiff_t first_bound = 0;
  };
  /// Thrown by `_longjmp`.
  struct LongJump {
    std::size_t landing;
    Value value;
  };
  /// An `if` that tests `_setjmp`, while it runs.
  struct Landing {
    Value buffer = 0, result = 0; ///< what it was given, and what it returns
  };
  using ArgumentSpan = std::span<const Argument>;

  // machine.cpp
  template <class Body>
  Execution guarded(const Body& body);
  void create_globals();
  void watch_globals();
  void record(const Node& node, Value value);
  void count_step(const Node& node) {
    current_ = &node;
    if (++result_.steps > checkpoint_)
      pass_checkpoint();
  }
  void pass_checkpoint();

  // expressions.cpp
  Value evaluate(const Node& node) {
    count_step(node);
    const Value value = node.op == Op::literal ? node.value : compute(node);
    if (options_.profile != nullptr)
      record(node, value);
    return value;
  }
  Value compute(const Node& node);
  Value evaluate_as(const Node& node, Type type) { return convert(evaluate(node), node.result, type); }
  Value convert(Value value, Type from, Type to) { return from == to ? value : change_type(value, from, to); }
  Value change_type(Value value, Type from, Type to);
  /// Evaluates a condition, and the sequence point after it.
  bool test(const Node& node);
  Value binary(const Node& node);
  Value apply(const Node& node, Op op, Value left, Value right);
  Value modify(const Node& node);
  void require_distinct_volatiles(const Node& node);

  // places.cpp
  LValue locate(const Node& node);

  LValue locate_member(const Node& node);
  Pointer element_address(const Node& node, LValue* array);
  Value address_of(const Node& node);
  Pointer advance(Pointer pointer, i128 elements, std::uint64_t element_size);
  Value pointer_binary(const Node& node, Op op, Value left, Value right);
  Value load(const LValue& lvalue, Type type);
  void store(const LValue& lvalue, Type type, Value value);
  void forget_rest_of_unions(const Node& target, const LValue& lvalue);
  void initialise(LValue lvalue, Type type, const Node& initialiser, bool is_static);
  LValue temporary(Type type);
  void require_watchable(const LValue& lvalue, Type type);

  // vectors.cpp
  Value lane(Value vector, Type type, std::uint64_t number);
  template <class Lane>
  Value build_vector(Type type, const Lane& lane);
  Value vector_unary(const Node& node, Value operand);
  Value vector_binary(const Node& node, Op op, Value left, Value right);
  Value vector_builtin(const Node& node, ArgumentSpan arguments);
  Value reinterpret(Value value, Type from, Type to);

  // statements.cpp
  Flow execute(const Node& node, bool seeking = false);
  Flow block(const Node& node, bool seeking, Value* last_value = nullptr);
  Flow loop(const Node& node, bool seeking);
  Flow choose_case(const Node& node, bool seeking);
  void declare(const Node& node);
  bool full_test(const Node& node);
  void bind(std::uint32_t variable, bool zeroed = false);
  void unbind(std::size_t depth);
  void release_temporaries(std::size_t depth);
  std::size_t push_arguments(const Node& node, std::size_t first, const TypeInfo& signature);
  Value call(const Node& node);
  /// Calls `function` with the arguments from `first` on. Empty if it returned no value.
  std::optional<Value> invoke(const Function& function, std::size_t first);

  // long_jumps.cpp
  static bool tests_setjmp(const Node& condition);
  Flow if_setjmp(const Node& node);
  Value jump_builtin(Builtin kind, const Node& node, ArgumentSpan arguments);

  // library.cpp
  Value builtin(const Node& node);
  Value numeric_builtin(Builtin kind, const Node& node, ArgumentSpan arguments);
  Value overflow_builtin(Builtin kind, ArgumentSpan arguments);
  Value memory_builtin(Builtin kind, ArgumentSpan arguments);
  Value string_builtin(Builtin kind, ArgumentSpan arguments);
  Value vararg_builtin(Builtin kind, const Node& node);
  LValue library_span(const Pointer& pointer, u128 size);
  std::string read_bytes(Value pointer, u128 limit, int terminator);
  void write_bytes(Value pointer, std::string_view bytes);
  void write_output(std::string_view text);

  // format.cpp
  std::string format(ArgumentSpan arguments);

  const Program& program_;
  const Types& types_;
  RunOptions options_;
  Memory memory_;
  Arithmetic arithmetic_;
  int comparison_magnitude_;
  bool needs_comparison_magnitude_ = false;
  Execution result_;
  std::uint64_t checkpoint_ = 0;
  const Node* current_ = nullptr;
  const Node* discarded_ = nullptr; ///< the expression whose value is not wanted

  std::vector<std::uint32_t> slots_;                           ///< each variable's object, for the innermost call
  std::vector<std::pair<std::uint32_t, std::uint32_t>> bound_; ///< variables in scope, and the slots that they hide
  std::vector<std::uint32_t> temporaries_, frame_objects_, string_slots_;
  std::vector<Argument> arguments_;
  std::vector<Store> stores_;
  std::vector<Landing> landings_;
  const Node* setjmp_test_ = nullptr;                                ///< the condition that may call `_setjmp` now
  std::unordered_map<const Node*, std::vector<const Node*>> labels_; ///< where each goto and switch may lead
  Frame frame_;
  std::uint32_t jump_target_ = 0;
  std::optional<Value> returned_;
  LValue last_loaded_{};
  Sequencing::Stamp streams_;
  std::size_t input_read_ = 0;
  const char* stack_base_ = nullptr;
};

} // namespace shakedown
