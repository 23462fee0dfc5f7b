#include "generators/random/builder.hpp"

#include "generators/random/values.hpp"
#include "program/builtins.hpp"

namespace shakedown {

u128 Builder::interesting_value(Type type) {
  const Spread spread = policy_.small_constants && random_source_.percent(80) ? Spread::small : Spread::mixed;
  return draw_value(random_source_, types_[type], spread, skeleton_.constants);
}

Node Builder::constant(Type type) {
  const bool echo = !skeleton_.constants.empty() && random_source_.percent(policy_.echoes);
  const u128 value = echo ? types_[type].wrap(skeleton_.constants.back()) : interesting_value(type);
  skeleton_.constants.push_back(value);
  // Mostly as a programmer would write it: an `int` if it fits.
  const bool plain = types_[basic::int_].wrap(value) == value && random_source_.percent(85);
  return literal(value, plain ? basic::int_ : types_.promoted(type));
}

Node Builder::leaf() {
  auto found = find_lvalue(Want::integer, false);
  return found ? std::move(found->node) : constant(scalar_type());
}

Node Builder::expression(int depth) {
  if (!echoes_.empty() && random_source_.percent(policy_.echoes)) {
    Node echo = random_source_.pick(echoes_);
    if (random_source_.percent(35))
      near_miss(echo, {});
    return echo;
  }
  Node node = fresh_expression(depth);
  int size = 0;
  for_each_node(node, [&](const Node& part) { size += part.op >= Op::assign ? 100 : 1; });
  if (size <= 7 && policy_.echoes > 0)
    echoes_.push_back(node);
  return node;
}

Node Builder::fresh_expression(int depth) {
  if (depth <= 0 || random_source_.percent(10))
    return leaf();
  const bool has_helper = !pure_ && !helpers_.empty();
  switch (random_source_.weighted({40, policy_.idiom, policy_.comparison, policy_.conditional, policy_.cast,
                                   has_helper ? policy_.call : 0, pure_ ? 0 : policy_.effect,
                                   policy_.real == basic::void_ ? 0U : 10U})) {
  case 1:
    if (const auto number = pick_idiom(false))
      return idiom(*number, depth - 1);
    break;
  case 2: return condition(depth);
  case 3: {
    Node test = condition(depth - 1);
    Node yes = expression(depth - 1);
    return make(Op::conditional, std::move(test), std::move(yes),
                random_source_.percent(policy_.constant) ? constant(scalar_type()) : expression(depth - 1));
  }
  case 4: {
    Node operand = expression(depth);
    return cast(scalar_type(), std::move(operand));
  }
  case 5:
    if (const std::uint32_t helper = random_source_.pick(helpers_); program_.functions[helper].result != basic::void_)
      return call(helper, depth - 1);
    break;
  case 6: return side_effect(depth);
  case 7: {
    Node real = real_expression(depth - 1);
    return cast(random_source_.pick({basic::int_, basic::llong, basic::uint}), std::move(real));
  }
  default: break;
  }
  return operation(depth);
}

Node Builder::operation(int depth) {
  const Op op = random_source_.pick(policy_.operators);
  Node left = expression(depth - 1);
  if (!is_binary(op))
    return make(op, std::move(left));
  const bool divides = op == Op::divide || op == Op::remainder;
  if (!random_source_.percent(policy_.constant + (is_shift(op) || divides ? 45 : 10)))
    return make(op, std::move(left), expression(depth - 1));
  const Type type = scalar_type();
  if (is_shift(op))
    return make(op, std::move(left), literal(random_source_.below(std::max(types_[type].bits, 8U))));
  Node right = constant(type);
  if (divides && right.value == 0)
    right.value = 3;
  return random_source_.percent(12) ? make(op, std::move(right), std::move(left))
                                    : make(op, std::move(left), std::move(right));
}

Node Builder::condition(int depth) {
  const Op relation =
      random_source_.pick({Op::less, Op::greater, Op::less_equal, Op::greater_equal, Op::equal, Op::not_equal});
  switch (random_source_.weighted({60, depth > 0 ? 16U : 0U, 8, 10, policy_.real == basic::void_ ? 0U : 20U})) {
  case 1: {
    const Op op = random_source_.pick(
        {Op::logical_and, Op::logical_and, Op::logical_or, Op::logical_or, Op::bit_and, Op::bit_or, Op::bit_xor});
    Node left = condition(depth - 1);
    // Two tests of one value are what range analysis merges.
    if (is_comparison(left.op) && left.children[0].op == Op::variable && random_source_.percent(50)) {
      Node right = make(relation, left.children[0], constant(scalar_type()));
      return make(op, std::move(left), std::move(right));
    }
    return make(op, std::move(left), condition(depth - 1));
  }
  case 2: return make(Op::logical_not, expression(depth - 1));
  case 3: return expression(depth - 1);
  case 4: {
    Node left = real_expression(depth - 1);
    return make(relation, std::move(left), real_expression(0));
  }
  default: {
    Node left = expression(depth - 1);
    return make(relation, std::move(left),
                random_source_.percent(45) ? constant(scalar_type()) : expression(depth - 1));
  }
  }
}

Node Builder::side_effect(int depth) {
  auto found = find_lvalue(Want::integer, true);
  if (!found)
    return leaf();
  if (random_source_.percent(35) && !found->is_bit_field) {
    const Op kind = random_source_.pick({Op::pre_step, Op::post_step});
    return step(kind, random_source_.pick({Op::add, Op::subtract}), std::move(found->node));
  }
  const Op compound_operator =
      random_source_.pick({Op::nothing, Op::nothing, Op::bit_xor, Op::bit_or, Op::bit_and, Op::add});
  Node store = assign(std::move(found->node), expression(depth - 1), compound_operator);
  return random_source_.percent(15) ? make(Op::comma, std::move(store), leaf()) : store;
}

Node Builder::real_expression(int depth) {
  const Type type = random_source_.percent(85) ? policy_.real : random_source_.pick({basic::float_, basic::double_});
  if (depth <= 0 || random_source_.percent(15)) {
    if (random_source_.percent(20))
      return literal(draw_value(random_source_, types_[type], Spread::small, {}), type);
    auto found = random_source_.percent(75) ? find_lvalue(Want::real, false) : std::nullopt;
    return found ? std::move(found->node) : cast(type, leaf());
  }
  Node left = real_expression(depth - 1);
  switch (random_source_.weighted({10, 2, 3, policy_.gnu ? 2U : 0U, 1})) {
  case 0: {
    const Op op = random_source_.pick({Op::add, Op::add, Op::subtract, Op::multiply, Op::multiply, Op::divide});
    return make(op, std::move(left), real_expression(depth - 1));
  }
  case 1: return make(Op::negate, std::move(left));
  case 2: {
    Node right = real_expression(0);
    Node test = make(random_source_.pick({Op::less, Op::greater, Op::less_equal, Op::greater_equal}), left, right);
    return make(Op::conditional, std::move(test), std::move(left), std::move(right));
  }
  case 3:
    if (random_source_.percent(60))
      return call_builtin(type == basic::float_ ? "fabsf" : "fabs", std::move(left));
    return call_builtin(type == basic::float_ ? "copysignf" : "copysign", std::move(left), real_expression(0));
  default: return cast(type, std::move(left));
  }
}

} // namespace shakedown
