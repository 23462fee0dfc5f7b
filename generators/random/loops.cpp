#include "generators/random/builder.hpp"

#include <algorithm>

namespace shakedown {
namespace {

constexpr int max_trips = 150; ///< of a whole nest

} // namespace

/// `value`, or an input that lies between `low` and `high`.
Node Builder::loop_bound(int value, int low, int high, Type type) {
  const unsigned opaque = policy_.style == Style::kernel ? 45 : policy_.style == Style::closed ? 5 : 25;
  return random_source_.percent(opaque) ? variable(add_bounded_input(type, low, high))
                                        : literal(static_cast<u128>(value));
}

void Builder::loop() {
  Type type = random_source_.percent(50) ? basic::int_ : scalar_type();
  if (types_[type].bits < 8 || types_[type].is_bit_int)
    type = basic::uint;
  const TypeInfo info = types_[type];

  // The counter covers [low, high], less its bias.
  const int length = std::min(policy_.length, std::max(max_trips / trips_, 2));
  int count = policy_.style == Style::kernel && random_source_.percent(75)
                  ? length - random_source_.pick({0, 0, 1, 2, 4})
                  : random_source_.between(1, length);
  if (policy_.style == Style::kernel && random_source_.percent(20))
    count = length / random_source_.between(2, 4);
  count = std::max(count, 1);
  const int stride = random_source_.percent(85) ? 1 : random_source_.between(2, 3);
  const bool descends = random_source_.percent(30);
  int low = random_source_.percent(70) ? 0 : random_source_.between(info.is_signed ? -3 : 0, 3);
  if (descends && !info.is_signed)
    low = std::max(low, stride);
  const int high = low + (count - 1) / stride * stride;
  u128 bias = 0;
  if (random_source_.percent(6)) {
    bias = random_source_.pick({info.max(), info.max() / 2 + 8});
    bias -= static_cast<u128>(std::max(high, 0) + stride + random_source_.between(0, 1));
  }
  const auto bound = [&](int value, int least, int most) {
    if (bias != 0)
      return literal(bias + static_cast<u128>(value), types_.promoted(type));
    return loop_bound(value, least, most, random_source_.percent(70) || least < 0 ? type : basic::int_);
  };

  const bool exact = random_source_.percent(20) && stride == 1, inclusive = !exact && random_source_.percent(30);
  const Op relation = exact       ? Op::not_equal
                      : descends  ? (inclusive ? Op::greater_equal : Op::greater)
                      : inclusive ? Op::less_equal
                                  : Op::less;
  const int beyond = inclusive ? 0 : 1;
  const int fixed_start = descends ? high : low;
  Node start = descends                                  ? bound(high, low, high)
               : bias != 0 || random_source_.percent(85) ? bound(low, low, low)
                                                         : bound(low, low, exact ? low : high);
  if (!descends && start.op == Op::variable && random_source_.percent(70))
    start = literal(static_cast<u128>(fixed_start));
  Node end = descends ? (bias != 0 ? bound(low - beyond, 0, 0) : literal(static_cast<u128>(low - beyond)))
                      : bound(high + beyond, low, high + beyond);

  std::uint32_t counter = 0;
  Node first;
  if (random_source_.percent(policy_.global_counters)) {
    counter = add_global(type, {}, true).ref;
    program_.variables[counter].is_static = policy_.style == Style::closed && random_source_.percent(50);
    first = assign(variable(counter), std::move(start));
  } else if (hoists_locals() || random_source_.percent(20)) {
    counter = add_local(type, std::move(start), false);
  } else {
    counter = program_.add_variable({.type = type});
    first = refer(Op::declare, counter, std::move(start));
  }
  const Op direction = descends ? Op::subtract : Op::add;
  Node advance = stride == 1 ? step(Op::post_step, direction, variable(counter))
                             : assign(variable(counter), literal(static_cast<u128>(stride)), direction);
  Node test = make(relation, variable(counter), std::move(end));

  const std::size_t position = locals_.size();
  locals_.push_back({.ref = counter, .writable = false, .is_counter = true, .low = low, .high = high, .bias = bias});
  const int outer_trips = std::exchange(trips_, trips_ * (count / stride + 1));
  ++loop_depth_;
  Node body = statements(3);
  --loop_depth_;
  trips_ = outer_trips;
  // Its last value is worth seeing: compilers compute that without the loop.
  if (first.op == Op::declare || random_source_.percent(50))
    locals_.erase(locals_.begin() + static_cast<std::ptrdiff_t>(position));
  else
    locals_[position] = {.ref = counter, .writable = false, .written = first.op == Op::nothing};

  if (first.op == Op::declare || random_source_.percent(70))
    return emit(make(Op::for_, std::move(first), std::move(test), std::move(advance), std::move(body)));
  if (first.op != Op::nothing)
    emit(std::move(first));
  if (advance.op == Op::post_step)
    advance.op = Op::pre_step;
  test.children[0] = std::move(advance);
  emit(make(Op::do_, std::move(body), std::move(test)));
}

/// A loop in which pointers walk through arrays, and one of them says when to stop.
void Builder::pointer_loop() {
  const int count = random_source_.between(2, std::clamp(policy_.length, 2, std::max(max_trips / trips_, 2)));
  const bool descends = random_source_.percent(25);
  const Op direction = descends ? Op::subtract : Op::add;
  const std::size_t names = locals_.size();
  Node test, advance;
  for (int pointers = random_source_.between(1, 2); pointers > 0; --pointers) {
    const Type element =
        !records_.empty() && random_source_.percent(policy_.records) ? random_source_.pick(records_) : scalar_type();
    Node first = address(element, count + 1);
    Node last = make(Op::add, first,
                     loop_bound(count, 0, count, random_source_.pick({basic::int_, basic::uint, basic::ulong})));
    if (descends)
      std::swap(first, last);
    const std::uint32_t pointer = add_local(types_.pointer_to(element), std::move(first));
    Node next = step(Op::post_step, direction, variable(pointer));
    if (test.op == Op::nothing)
      test = make(random_source_.percent(50) ? Op::not_equal
                  : descends                 ? Op::greater
                                             : Op::less,
                  variable(pointer), std::move(last));
    advance = advance.op == Op::nothing ? std::move(next) : make(Op::comma, std::move(advance), std::move(next));
  }
  // What is near is favoured, and no statement may aim these pointers elsewhere.
  const std::vector walkers(locals_.begin() + static_cast<std::ptrdiff_t>(names), locals_.end());
  locals_.insert(locals_.end(), walkers.begin(), walkers.end());
  const unsigned aims = std::exchange(policy_.pointers, 0);
  const int outer_trips = std::exchange(trips_, trips_ * count);
  ++loop_depth_;
  Node body = statements(3);
  --loop_depth_;
  trips_ = outer_trips;
  policy_.pointers = aims;
  locals_.erase(locals_.begin() + static_cast<std::ptrdiff_t>(names),
                locals_.begin() + static_cast<std::ptrdiff_t>(names + 2 * walkers.size()));
  emit(make(Op::for_, Node{}, std::move(test), std::move(advance), std::move(body)));
}

/// A copy that declares variables of its own.
Node Builder::cloned(Node node) {
  std::map<std::uint32_t, std::uint32_t> renamed;
  for_each_node(node, [&](Node& part) {
    if (part.op == Op::declare)
      renamed[part.ref] = program_.add_variable(Variable(program_.variables[part.ref]));
    if ((part.op == Op::declare || part.op == Op::variable) && renamed.contains(part.ref))
      part.ref = renamed[part.ref];
  });
  return node;
}

/// One statement written out for several neighbouring elements, perhaps within a loop: what SLP vectorisers look for.
void Builder::unrolled() {
  const int lanes = std::min(random_source_.pick({2, 2, 3, 4, 4, 4, 6, 8}), policy_.length);
  const int rounds =
      policy_.length >= 3 * lanes && random_source_.percent(55) && !hoists_locals() ? policy_.length / lanes : 1;
  const std::uint32_t counter = program_.add_variable({.type = basic::int_});
  const std::size_t position = locals_.size();
  locals_.push_back({.ref = counter, .writable = false, .is_counter = true, .high = lanes * rounds - 1});
  ++loop_depth_;
  const Node pattern = block([&] {
    const auto number = random_source_.percent(30) ? pick_idiom(true) : std::nullopt;
    auto real =
        policy_.real != basic::void_ && random_source_.percent(60) ? find_lvalue(Want::real, true) : std::nullopt;
    if (real)
      return emit(assign(std::move(real->node), real_expression(2)));
    Node to = target().node;
    const Op compound_operator =
        to.op == Op::variable ? random_source_.pick({Op::add, Op::add, Op::bit_xor, Op::bit_or}) : Op::nothing;
    emit(number ? idiom(*number, 0)
                : assign(std::move(to), expression(random_source_.between(1, 2)), compound_operator));
  });
  --loop_depth_;
  locals_.erase(locals_.begin() + static_cast<std::ptrdiff_t>(position));
  budget_ -= lanes / 2;

  Node body = make(Op::block);
  const unsigned odd = random_source_.pick({0U, 25U, 100U}), swapped = random_source_.pick({0U, 0U, 30U});
  for (int lane = 0; lane < lanes; ++lane) {
    Node copy = cloned(pattern);
    rewrite_nodes(copy, [&](Node& node) {
      if (node.op != Op::variable || node.ref != counter)
        return;
      const Node offset =
          literal(static_cast<u128>(random_source_.percent(swapped) ? random_source_.between(0, lanes - 1) : lane));
      node = rounds > 1
                 ? make(Op::add, make(Op::multiply, variable(counter), literal(static_cast<u128>(lanes))), offset)
                 : offset;
    });
    if (random_source_.percent(odd))
      near_miss(copy, {});
    body.children.push_back(copy.children.size() == 1 ? std::move(copy.children[0]) : std::move(copy));
  }
  if (rounds == 1)
    return emit(std::move(body));
  Node test = make(Op::less, variable(counter), loop_bound(rounds, 0, rounds, basic::int_));
  emit(make(Op::for_, refer(Op::declare, counter, literal(0)), std::move(test),
            step(Op::post_step, Op::add, variable(counter)), std::move(body)));
}

} // namespace shakedown
