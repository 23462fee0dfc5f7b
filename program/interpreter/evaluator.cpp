#include "program/interpreter/evaluator.hpp"

#include "program/bits.hpp"

#include <array>

namespace shakedown {

void undefined(const char* rule) { throw EvaluationError{EvaluationError::Kind::undefined, rule}; }
void unspecified(const char* rule) { throw EvaluationError{EvaluationError::Kind::unspecified, rule}; }
void unmodelled(const std::string& what) { throw EvaluationError{EvaluationError::Kind::unmodelled, what}; }
void exceeded(const char* limit) { throw EvaluationError{EvaluationError::Kind::limit, limit}; }

std::string describe(const EvaluationError& evaluation_error, const Program& program) {
  static constexpr std::array kinds{
      "undefined behaviour: ", "unspecified behaviour: ", "not modelled: ", "beyond the interpreter's limits: "};
  const std::string where = program.where(evaluation_error.line);
  return (where.empty() ? "" : where + ": ") + kinds.at(static_cast<std::size_t>(evaluation_error.kind)) +
         evaluation_error.rule;
}

Evaluator::Evaluator(const Program& program, RunOptions options, int comparison_magnitude)
    : program_(program), types_(program.types), options_(std::move(options)), memory_(program.types),
      arithmetic_(program.types.model()), comparison_magnitude_(comparison_magnitude) {
  memory_.tolerate = [this](const char* rule) {
    if (!result_.tolerated)
      result_.tolerated = EvaluationError{EvaluationError::Kind::undefined, rule, current_->id, current_->line};
  };
  if (options_.profile != nullptr)
    options_.profile->assign(program.node_count, {});
}

template <class Body>
Execution Evaluator::guarded(const Body& body) {
  result_ = {};
  checkpoint_ = 0;
  stack_base_ = static_cast<const char*>(__builtin_frame_address(0));
  try {
    create_globals();
    body();
  } catch (EvaluationError& evaluation_error) {
    if (current_ != nullptr && evaluation_error.node == 0) {
      evaluation_error.node = current_->id;
      evaluation_error.line = current_->line;
    }
    result_.evaluation_error = std::move(evaluation_error);
  } catch (const Exit&) { // NOLINT(bugprone-empty-catch): the builtin has set the result
  }
  return std::move(result_);
}

void Evaluator::pass_checkpoint() {
  if (result_.steps > options_.max_steps)
    exceeded("it runs for too many steps");
  if (checkpoint_ > 0 && options_.heartbeat)
    options_.heartbeat();
  checkpoint_ = std::min(result_.steps + (1U << 22), options_.max_steps);
}

void Evaluator::create_globals() {
  memory_.destroy_all();
  arithmetic_.forget_products();
  slots_.assign(program_.variables.size(), 0);
  string_slots_.assign(program_.strings.size(), 0);
  bound_.clear();
  temporaries_.clear();
  frame_objects_.clear();
  arguments_.clear();
  stores_.clear();
  landings_.clear();
  frame_ = {};
  memory_.purity = {};
  returned_.reset();
  for (const Node& global : program_.globals) {
    current_ = &global;
    if (!program_.variables[global.ref].is_external)
      bind(global.ref, true);
  }
  for (const Node& global : program_.globals)
    if (!global.children.empty())
      initialise(memory_.whole(slots_[global.ref]), program_.variables[global.ref].type, global.children[0], true);
}

void Evaluator::watch_globals() {
  for (const Node& global : program_.globals) {
    const Variable& variable = program_.variables[global.ref];
    if (!variable.is_watched())
      continue;
    const Type element = types_.innermost(variable.type);
    current_ = &global;
    // Wider ones take several instructions, and static ones may be split or renamed.
    if (variable.is_static || variable.is_external || !element.has(volatile_qualified) ||
        !types_[element].is_integer() || types_[element].size > types_.model().pointer_size)
      unspecified("the accesses to a watched variable that is static, or not a volatile integer or an array of them");
    memory_[slots_[global.ref]].is_watched = true;
  }
}

Execution Evaluator::run_main() {
  Execution execution = guarded([&] {
    const auto main = program_.main();
    if (!main)
      unmodelled("a program with no main");
    watch_globals();
    const Function& function = program_.functions[*main];
    if (!function.parameters.empty()) {
      if (function.parameters.size() != 2)
        unmodelled("a main that takes other than argc and argv");
      const Type vector = program_.variables[function.parameters[1]].type;
      const TypeInfo& entry = types_[types_[vector].element];
      const std::size_t count = options_.arguments.size() + 1;
      const LValue table = memory_.whole(memory_.create(Origin::heap, {}, (count + 1) * entry.size, entry.align, true));
      for (std::size_t at = 0; at < count && entry.kind == Kind::pointer; ++at) {
        // The program's own name varies, so it is there but cannot be read.
        const std::string text = at == 0 ? "" : options_.arguments[at - 1] + '\0';
        const Value pointer =
            memory_.whole(memory_.create(Origin::heap, {}, text.size() + (at == 0 ? 256 : 0), 1, false)).at.pack();
        write_bytes(pointer, text);
        memory_.store(table.advanced(at * entry.size), entry, pointer);
      }
      arguments_ = {{count, basic::int_}, {table.at.pack(), vector}};
      result_.needs_libc = true;
    }
    if (function.result != basic::int_)
      undefined("main does not return int (C17 5.1.2.2.1p1)");
    const std::optional<Value> status = invoke(function, 0);
    if (!status && !types_.model().main_returns_zero)
      unspecified("the exit status of a main that returns no value, before C99 or when freestanding");
    result_.exit_status = static_cast<std::uint8_t>(status.value_or(0));
  });
  for (const auto& [access, count] : memory_.accesses)
    execution.output += access + " " + std::to_string(count) + "\n";
  return execution;
}

Execution Evaluator::run_on_image(std::uint32_t function, std::span<const std::uint32_t> objects, std::string_view mask,
                                  std::string& image) {
  const auto for_each_byte = [&](const auto& visit) {
    std::size_t at = 0;
    for (const std::uint32_t variable : objects) {
      const Object& object = memory_[slots_[variable]];
      std::uint8_t *const bytes = object.bytes(), *const unknown = object.unknown(), *const copy = bytes_of(image) + at;
      const std::uint8_t* const bits = bytes_of(mask) + at;
      for (std::uint32_t offset = 0, size = object.size; offset < size; ++offset)
        visit(bytes[offset], unknown[offset], copy[offset], bits[offset]);
      at += object.size;
    }
  };
  return guarded([&] {
    for_each_byte([](std::uint8_t& byte, std::uint8_t, std::uint8_t input, std::uint8_t bits) {
      byte = static_cast<std::uint8_t>((byte & ~bits) | input);
    });
    invoke(program_.functions[function], 0);
    if (result_.tolerated)
      throw EvaluationError(*result_.tolerated);
    unsigned indeterminate = 0;
    for_each_byte([&](std::uint8_t byte, std::uint8_t unknown, std::uint8_t& output, std::uint8_t bits) {
      output = byte & bits;
      indeterminate |= unknown & bits;
    });
    if (indeterminate != 0)
      unspecified("an observed object is left indeterminate");
  });
}

std::string Evaluator::declared_image(std::span<const std::uint32_t> objects) {
  std::string image;
  guarded([&] {
    for (const std::uint32_t variable : objects) {
      const Object& object = memory_[slots_[variable]];
      image.append(object.bytes(), object.bytes() + object.size);
    }
  });
  return image;
}

void Evaluator::record(const Node& node, Value value) {
  if (node.is_expression() && types_[node.result].kind == Kind::pointer && value != 0) {
    const Pointer pointer = Pointer::unpack(value);
    const Object& object = memory_[pointer.slot];
    value = Value{object.origin == Origin::variable ? object.variable + 2 : 1} << 64 | pointer.offset;
  }
  Trace& trace = (*options_.profile)[node.id];
  if (trace.count++ == 0)
    trace.first = value;
  trace.varied |= value != trace.first;
  trace.last = value;
}

std::optional<Trace::Target> Trace::target(u128 pointer) {
  if (pointer >> 64 < 2)
    return std::nullopt;
  return Target{static_cast<std::uint32_t>(pointer >> 64) - 2, static_cast<std::uint64_t>(pointer)};
}

Execution execute(const Program& program, const RunOptions& options) {
  Evaluator machine(program, options);
  Execution execution = machine.run_main();
  if (!machine.needs_comparison_magnitude())
    return execution;
  // C fixes only the sign of `strcmp` and its like. If two magnitudes give two results, the program depends on more.
  const auto run_with_magnitude = [&](int magnitude) {
    RunOptions unprofiled = options;
    unprofiled.profile = nullptr;
    return Evaluator(program, std::move(unprofiled), magnitude).run_main();
  };
  const Execution first = run_with_magnitude(1), second = run_with_magnitude(7);
  if (!first.evaluation_error && !second.evaluation_error &&
      std::tie(first.output, first.exit_status, first.aborted) !=
          std::tie(second.output, second.exit_status, second.aborted))
    execution.evaluation_error->kind = EvaluationError::Kind::unspecified;
  return execution;
}

Interpreter::Interpreter(const Program& program, const RunOptions& options)
    : evaluator_(std::make_unique<Evaluator>(program, options)) {}

Interpreter::~Interpreter() = default;

Execution Interpreter::call(std::uint32_t function, std::span<const std::uint32_t> objects, std::string_view mask,
                            std::string& image) {
  return evaluator_->run_on_image(function, objects, mask, image);
}

std::string Interpreter::declared_image(std::span<const std::uint32_t> objects) {
  return evaluator_->declared_image(objects);
}

} // namespace shakedown
