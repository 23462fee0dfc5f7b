#include "generators/random/builder.hpp"

#include "program/builtins.hpp"

#include <algorithm>

namespace shakedown {
namespace {

Node vector_literal(Type type, Node lanes) {
  Node node = make(Op::compound_literal, std::move(lanes));
  node.type = type;
  return node;
}

} // namespace

Type Builder::vector_type() {
  if (vectors_.size() >= 2 || (!vectors_.empty() && random_source_.percent(65)))
    return random_source_.pick(vectors_);
  const TypeInfo lane = types_[scalar_type()];
  const std::uint64_t size = std::min<std::uint64_t>(lane.size, 8);
  std::uint64_t lanes = random_source_.pick({8U, 16U, 16U, 16U, 32U}) / size;
  // A second type can be converted from the first if it has as many lanes.
  if (!vectors_.empty() && random_source_.percent(50))
    lanes = types_[vectors_[0]].count;
  return vectors_.emplace_back(
      types_.vector_of(types_.integer_of_size(size, lane.is_signed),
                       std::clamp<std::uint64_t>(lanes, 2, std::min<std::uint64_t>(32 / size, 16))));
}

/// A vector made lane by lane: constants, a permutation of others, or scalars.
Node Builder::vector_lanes(Type type, int depth) {
  const TypeInfo info = types_[type];
  const std::size_t kind = random_source_.weighted({4, depth > 0 ? 6U : 0U, info.count <= 4 ? 2U : 0U});
  std::vector<Node> sources;
  for (int count = kind == 1 ? 2 : 0; count > 0; --count)
    sources.push_back(vector_expression(type, 0));
  const bool shuffles = kind == 1 && policy_.shuffles && random_source_.percent(70);
  Node lanes = shuffles ? call_builtin("shufflevector", sources[0], sources[1]) : make(Op::list);
  // Instructions exist for regular patterns: interleaving, rotation, reversal, blending.
  const std::uint64_t first = random_source_.below(2 * info.count),
                      stride = random_source_.pick({0UL, 1UL, 1UL, 2UL, info.count + 1, 2 * info.count - 1});
  const unsigned irregular = random_source_.pick({0U, 0U, 15U, 100U});
  const Node repeated = constant(info.element);
  for (std::uint64_t lane = 0; lane < info.count; ++lane) {
    const bool stray = random_source_.percent(irregular);
    const std::uint64_t chosen =
        (stray ? random_source_.below(2 * info.count) : first + lane * stride) % (2 * info.count);
    if (kind == 0)
      lanes.children.push_back(stray ? constant(info.element) : repeated);
    else if (kind == 2)
      lanes.children.push_back(leaf());
    else
      lanes.children.push_back(shuffles ? literal(chosen)
                                        : make(Op::index, sources[chosen / info.count], literal(chosen % info.count)));
  }
  return shuffles ? lanes : vector_literal(type, std::move(lanes));
}

Node Builder::vector_expression(Type type, int depth) {
  const TypeInfo info = types_[type];
  if (depth <= 0) {
    auto found = find_lvalue(Want::vector, false, type);
    return found ? std::move(found->node) : variable(add_global(type).ref);
  }
  const auto compare = [&] {
    const Op relation =
        random_source_.pick({Op::less, Op::greater, Op::less_equal, Op::greater_equal, Op::equal, Op::not_equal});
    Node left = vector_expression(type, depth - 1);
    return cast(type, make(relation, std::move(left),
                           random_source_.percent(40) ? vector_lanes(type, 0) : vector_expression(type, 0)));
  };
  switch (random_source_.weighted({50, 18, 10, 8, 14})) {
  case 1: return vector_lanes(type, depth);
  case 2: return compare();
  case 3: {
    const std::uint32_t mask = add_local(type, compare(), false);
    Node yes = make(Op::bit_and, variable(mask), vector_expression(type, depth - 1));
    return make(Op::bit_or, std::move(yes),
                make(Op::bit_and, make(Op::complement, variable(mask)), vector_expression(type, 0)));
  }
  case 4:
    if (const Type other = vector_type(); other != type && types_[other].count == info.count && policy_.conversions) {
      Node converted = call_builtin("convertvector", vector_expression(other, depth - 1));
      converted.type = type;
      return converted;
    } else if (other != type && types_[other].size == info.size) {
      return cast(type, vector_expression(other, depth - 1));
    }
    break;
  default: break;
  }
  const Op op = random_source_.pick(policy_.operators);
  Node left = vector_expression(type, depth - 1);
  if (!is_binary(op))
    return make(op, std::move(left));
  const unsigned bits = types_[info.element].bits;
  if (is_shift(op)) {
    const std::size_t kind = random_source_.weighted({2, 1, 1});
    if (kind == 0)
      return make(op, std::move(left), literal(random_source_.below(bits)));
    Node count = kind == 1 ? vector_expression(type, 0) : cast(basic::int_, leaf());
    count = make(Op::bit_and, std::move(count), literal(bits - 1));
    return make(op, std::move(left), kind == 1 ? std::move(count) : cast(info.element, std::move(count)));
  }
  switch (random_source_.weighted({op == Op::divide || op == Op::remainder ? 1U : 6U, 3, 1})) {
  case 0: return make(op, std::move(left), vector_expression(type, depth - 1));
  case 1: return make(op, std::move(left), vector_lanes(type, 0));
  default: return make(op, std::move(left), cast(info.element, leaf()));
  }
}

void Builder::vector_statement() {
  const Type type = vector_type();
  Node value = vector_expression(type, random_source_.between(1, 2));
  if (auto found = random_source_.percent(depth_ > 1 ? 85 : 30) ? find_lvalue(Want::vector, true, type) : std::nullopt)
    return emit(assign(std::move(found->node), std::move(value)));
  add_local(type, std::move(value));
  locals_.back().written = true;
}

} // namespace shakedown
