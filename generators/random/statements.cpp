#include "generators/random/builder.hpp"

#include "program/builtins.hpp"

#include <algorithm>

namespace shakedown {

Node Builder::statements(int at_most) {
  return block([&] {
    int count = random_source_.between(1, at_most);
    do
      statement();
    while (--count > 0 && budget_ > 0);
  });
}

void Builder::statement() {
  --budget_;
  const bool nests = depth_ < 5 && budget_ > 0;
  const bool in_kernel = policy_.style == Style::kernel && loop_depth_ > 0;
  const unsigned loops = policy_.style == Style::kernel && loop_depth_ == 0 ? 60 : policy_.loop;
  switch (random_source_.weighted(
      {30, 8, nests ? policy_.branch : 0, nests && loop_depth_ < policy_.max_loop_depth ? loops : 0,
       nests ? policy_.switch_ : 0, depth_ > 1 ? policy_.leave : 0, policy_.copy, in_kernel ? 0 : policy_.block_copy,
       in_kernel ? 0 : policy_.pointers / 4, helpers_.empty() ? 0U : 6U, 20, policy_.style == Style::vector ? 120U : 0U,
       policy_.real == basic::void_ ? 0U : 16U, loop_depth_ == 0 ? policy_.unrolled : 0,
       nests ? policy_.long_jump : 0})) {
  case 1: {
    Node value = expression(2);
    const std::uint32_t ref = add_local(scalar_type(), std::move(value));
    locals_.back().written = true;
    if (depth_ > 1 && random_source_.percent(60)) {
      Node to = target().node;
      emit(assign(std::move(to), variable(ref), Op::bit_xor));
    }
    return;
  }
  case 2: return branch();
  case 3: return random_source_.percent(12) ? pointer_loop() : loop();
  case 4: return switch_statement();
  case 5: return leave();
  case 6: return copy_record();
  case 7: return copy_block();
  case 8: return point_somewhere();
  case 9: {
    const std::uint32_t helper = random_source_.pick(helpers_);
    Node called = call(helper, 1);
    return emit(program_.functions[helper].result == basic::void_ ? std::move(called)
                                                                  : assign(target().node, std::move(called)));
  }
  case 10:
    if (const auto number = pick_idiom(true))
      return emit(idiom(*number, 1));
    break;
  case 11: return vector_statement();
  case 12:
    if (auto found = find_lvalue(Want::real, true)) {
      const Op compound_operator = random_source_.pick({Op::nothing, Op::nothing, Op::add});
      return emit(assign(std::move(found->node), real_expression(2), compound_operator));
    }
    break;
  case 13: return unrolled();
  case 14: return try_and_catch();
  default: break;
  }
  assignment();
}

void Builder::assignment() {
  Lvalue to = target();
  if (random_source_.percent(loop_depth_ > 0 ? 8 : 3))
    return emit(step(Op::post_step, random_source_.pick({Op::add, Op::subtract}), std::move(to.node)));
  const bool accumulates = random_source_.percent(loop_depth_ == 0 ? 12 : to.node.op == Op::variable ? 70 : 25);
  const Op compound_operator = accumulates ? random_source_.pick({Op::add, Op::add, Op::add, Op::subtract, Op::bit_xor,
                                                                  Op::bit_xor, Op::bit_or, Op::bit_and, Op::multiply})
                                           : Op::nothing;
  const bool terse = policy_.style == Style::closed || policy_.style == Style::control;
  if (terse && random_source_.percent(15))
    return emit(assign(std::move(to.node), constant(to.type.plain()), compound_operator));
  const int depth = policy_.style == Style::scalar
                        ? random_source_.between(2, 3)
                        : random_source_.between(terse ? 0 : 1, 2 + (random_source_.percent(25) ? 1 : 0));
  emit(assign(std::move(to.node), expression(depth), compound_operator));
}

void Builder::branch() {
  Node test = condition(2);
  Node yes = statements(2);
  emit(make(Op::if_, std::move(test), std::move(yes),
            budget_ > 0 && random_source_.percent(40) ? statements(2) : make(Op::block)));
}

void Builder::switch_statement() {
  Node value = expression(1);
  if (random_source_.percent(50))
    value = make(Op::bit_and, std::move(value), literal(random_source_.pick({3U, 7U, 15U})));
  // Constant stores to one target become a lookup table or a bit test.
  const std::optional<Lvalue> table = random_source_.percent(45) ? std::optional(target()) : std::nullopt;
  int label = random_source_.pick({0, 0, 1, -2, 30, 125, 253});
  const int stride = random_source_.pick({1, 1, 2, 9});
  emit(make(Op::switch_, std::move(value), block([&] {
              for (int arms = random_source_.between(2, table ? 7 : 3); arms > 0; --arms) {
                do {
                  emit({.op = Op::case_, .value = static_cast<u128>(label)});
                  skeleton_.constants.push_back(static_cast<u128>(label));
                  label += random_source_.between(1, stride);
                } while (random_source_.percent(25));
                if (arms == 1 && random_source_.percent(60))
                  block_->back() = make(Op::default_);
                emit(table ? assign(table->node, constant(table->type.plain())) : statements(1));
                if (random_source_.percent(80))
                  emit(make(Op::break_));
              }
            })));
}

void Builder::leave() {
  Node test = condition(1);
  Node jump = loop_depth_ > 0 && random_source_.percent(85)
                  ? make(random_source_.pick({Op::break_, Op::break_, Op::continue_}))
              : result_ == basic::void_ ? make(Op::return_)
                                        : make(Op::return_, leaf());
  emit(make(Op::if_, std::move(test), as_block(std::move(jump)), make(Op::block)));
}

void Builder::copy_record() {
  auto from = find_lvalue(Want::record, false);
  if (!from)
    return assignment();
  auto to = random_source_.percent(75) ? find_lvalue(Want::record, true, from->type.plain()) : std::nullopt;
  if (to)
    return emit(assign(std::move(to->node), std::move(from->node)));
  add_local(from->type.plain(), std::move(from->node));
  locals_.back().written = true;
}

void Builder::copy_block() {
  const Type element = scalar_type();
  if (types_[element].bits % 8 != 0 || types_[element].is_bit_int)
    return assignment();
  const int count = random_source_.between(2, std::max(policy_.length - 1, 2));
  Node to = address(element, count);
  const bool sets = random_source_.percent(40);
  Node from = sets ? (random_source_.percent(50) ? leaf() : constant(basic::uchar)) : address(element, count);
  const int bytes = count * static_cast<int>(types_[element].size);
  Node size =
      random_source_.percent(50) ? literal(static_cast<u128>(random_source_.between(1, bytes))) : subscript(bytes + 1);
  const char* name = sets ? "memset" : random_source_.pick({"memcpy", "memmove", "memmove", "memcmp"});
  Node called = call_builtin(name, std::move(to), std::move(from), std::move(size));
  if (!is_builtin(called, Builtin::memcmp))
    return emit(std::move(called));
  Node test = make(random_source_.pick({Op::equal, Op::less, Op::greater}), std::move(called), literal(0));
  emit(assign(target().node, std::move(test)));
}

/// Adds jumps between any two statements, into and out of loops. A counter bounds how often they are taken.
void Builder::scatter_jumps(Node& body) {
  if (policy_.jumps == 0)
    return;
  const std::uint32_t fuel = program_.add_variable({.type = random_source_.pick({basic::int_, basic::uchar})});
  hoisted_.push_back(refer(Op::declare, fuel, literal(0)));
  const auto insert = [&](Node statement) {
    std::vector<Node*> blocks;
    for_each_node(body, [&](Node& node) {
      if (node.op == Op::block && !node.children.empty() &&
          std::ranges::count(node.children, Op::declare, &Node::op) == 0)
        blocks.push_back(&node);
    });
    std::vector<Node>& children = blocks.empty() ? body.children : random_source_.pick(blocks)->children;
    children.insert(children.begin() +
                        static_cast<std::ptrdiff_t>(random_source_.below(std::max<std::size_t>(children.size(), 1))),
                    std::move(statement));
  };
  for (int label = 0; label < policy_.jumps; ++label) {
    Node test = make(Op::less, step(Op::post_step, Op::add, variable(fuel)), literal(1 + random_source_.below(4)));
    if (random_source_.percent(70))
      test = make(Op::logical_and, leaf(), std::move(test));
    insert(
        make(Op::if_, std::move(test), as_block(refer(Op::goto_, static_cast<std::uint32_t>(label))), make(Op::block)));
    insert(refer(Op::label, static_cast<std::uint32_t>(label)));
  }
}

} // namespace shakedown
