// Helpers and the ways to reach them: direct, recursive and indirect calls, and long jumps back out.

#include "generators/random/builder.hpp"

#include "program/builtins.hpp"

namespace shakedown {

void Builder::make_helper() {
  const bool is_twin = !helpers_.empty() && !recursive_.contains(helpers_.back()) && random_source_.percent(35);
  const bool recurses = !is_twin && random_source_.percent(18);
  Function function{.result = random_source_.percent(80) ? scalar_type() : basic::void_,
                    .is_static = random_source_.percent(85)};
  std::vector<Type> parameters(recurses ? 1 : 0, basic::int_);
  if (is_twin) {
    function.result = program_.functions[helpers_.back()].result;
    for (const std::uint32_t parameter : program_.functions[helpers_.back()].parameters)
      parameters.push_back(program_.variables[parameter].type);
  }
  for (int count = is_twin ? 0 : random_source_.between(1, 3); count > 0; --count) {
    const Type type = random_source_.percent(policy_.records / 2) ? random_source_.pick(records_) : scalar_type();
    parameters.push_back(random_source_.percent(policy_.pointers) ? types_.pointer_to(type) : type);
  }
  for (const Type type : parameters) {
    function.parameters.push_back(program_.add_variable({.type = type}));
    locals_.push_back({.ref = function.parameters.back(), .writable = !recurses || !locals_.empty()});
  }
  if (policy_.gnu && random_source_.percent(25))
    function.attributes.emplace_back("noinline");
  result_ = function.result;
  const bool returns = result_ != basic::void_;
  const std::uint32_t depth = function.parameters[0], ref = program_.add_function(std::move(function));

  // A call in tail position, or one that an accumulator can put there.
  const auto recursion = [&] {
    Node again = call(ref, 1), deeper = make(Op::greater, variable(depth), literal(0));
    again.children[1] = make(Op::subtract, variable(depth), literal(random_source_.pick({1U, 1U, 2U})));
    if (!returns)
      return make(Op::if_, std::move(deeper), as_block(std::move(again)), make(Op::block));
    if (random_source_.percent(70)) {
      const Op op = random_source_.pick({Op::add, Op::add, Op::subtract, Op::multiply, Op::bit_xor});
      Node value = expression(1);
      const Node other = variable(add_local(scalar_type(), std::move(value), false));
      again = random_source_.percent(50) ? make(op, std::move(again), other) : make(op, other, std::move(again));
    }
    return make(Op::conditional, std::move(deeper), std::move(again), expression(1));
  };
  Node body = make_body(random_source_.between(returns ? 0 : 1, 2), returns,
                        recurses ? std::function<Node()>(recursion) : nullptr);
  program_.functions[ref].body = std::move(body);
  if (recurses)
    recursive_.insert(ref);
  if (is_twin)
    twins_[ref] = helpers_.back();
  helpers_.push_back(ref);
}

/// The helper itself, or a pointer that may lead to its twin.
Node Builder::callee(std::uint32_t helper) {
  Node direct = refer(Op::function, helper);
  if (!twins_.contains(helper))
    return direct;
  Node twin = refer(Op::function, twins_[helper]);
  if (random_source_.percent(50))
    return make(Op::conditional, leaf(), std::move(direct), std::move(twin));
  const Type pointer = types_.pointer_to(program_.type_of(program_.functions[helper]));
  const std::uint32_t table = program_.add_global(
      {.type = types_.array_of(random_source_.percent(50) ? pointer.with(const_qualified) : pointer, 2),
       .is_static = true},
      make(Op::list, std::move(direct), std::move(twin)));
  return make(Op::index, variable(table), subscript(2));
}

Node Builder::call(std::uint32_t helper, int depth) {
  Node node = make(Op::call, callee(helper));
  const std::vector<std::uint32_t> parameters = program_.functions[helper].parameters;
  for (const std::uint32_t parameter : parameters) {
    const Type type = program_.variables[parameter].type.plain();
    if (recursive_.contains(helper) && parameter == parameters[0])
      node.children.push_back(random_source_.percent(50) ? literal(random_source_.below(7))
                                                         : make(Op::bit_and, leaf(), literal(7)));
    else if (types_[type].kind == Kind::pointer)
      node.children.push_back(address(types_[type].element, 1));
    else if (types_[type].is_integer())
      node.children.push_back(random_source_.percent(40) ? constant(type) : expression(depth));
    else if (auto found = find_lvalue(types_[type].kind == Kind::record ? Want::record : Want::vector, false, type))
      node.children.push_back(std::move(found->node));
    else
      node.children.push_back(variable(add_global(type).ref));
  }
  return node;
}

void Builder::try_and_catch() {
  const std::uint32_t buffer = program_.add_global({.type = types_.array_of(basic::llong, 128), .is_static = true});
  const std::uint32_t flag = program_.add_variable({.type = basic::bool_});
  Function thrower{
      .parameters = {flag},
      .body = as_block(make(Op::if_, variable(flag), as_block(call_builtin("_longjmp", variable(buffer), literal(1))),
                            make(Op::block))),
      .is_static = true};
  if (random_source_.percent(50))
    thrower.attributes.emplace_back("noinline");
  const std::uint32_t ref = program_.add_function(std::move(thrower));
  const std::uint32_t survivor = add_local(scalar_type().with(volatile_qualified), literal(0));
  locals_.back().written = true;

  // Any other local that changed on the way would be indeterminate after the jump.
  const std::vector<Name> outer = locals_;
  for (Name& local : locals_)
    local.writable = local.ref == survivor || types_[program_.variables[local.ref].type].kind == Kind::pointer;
  Node attempt = block([&] {
    for (int count = random_source_.between(1, 2); count > 0; --count) {
      statement();
      emit(make(Op::call, refer(Op::function, ref), condition(1)));
    }
    statement();
  });
  std::ranges::copy(outer, locals_.begin());
  emit(make(Op::if_, make(Op::logical_not, call_builtin("_setjmp", variable(buffer))), std::move(attempt),
            statements(1)));
}

} // namespace shakedown
