#include "generators/random/builder.hpp"

#include "generators/files.hpp"
#include "program/importer.hpp"

#include <algorithm>

namespace shakedown {
namespace {

bool is_statement(std::size_t idiom) { return idioms().functions[idiom].result == basic::void_; }

/// Folds `W - 1` and its like, so that the text reads as a programmer's would.
void fold_small_constants(Node& node) {
  if (!is_arithmetic(node.op) || std::ranges::any_of(node.children, [](const Node& child) {
        return child.op != Op::literal || child.type != basic::int_ || child.value > 1 << 13;
      }))
    return;
  const u128 left = node.children[0].value, right = node.children[1].value;
  if (node.op == Op::add || node.op == Op::subtract)
    node = literal(node.op == Op::add ? left + right : left - right);
  else if (node.op == Op::divide && right != 0)
    node = literal(left / right);
}

} // namespace

const Program& idioms() {
  static const Imported imported = import_c(std::string(generator_files().at("idioms.c")), {});
  if (!imported.program)
    throw std::logic_error("idioms.c: " + imported.reason);
  return *imported.program;
}

std::optional<std::size_t> Builder::pick_idiom(bool statement) {
  const std::size_t first = random_source_.below(policy_.idioms.size());
  for (std::size_t tried = 0; tried < policy_.idioms.size(); ++tried) {
    const std::size_t number = policy_.idioms[(first + tried) % policy_.idioms.size()];
    bool fits = is_statement(number) == statement;
    if (!policy_.gnu)
      for_each_node(idioms().functions[number].body, [&](const Node& node) { fits &= node.op != Op::builtin; });
    if (fits)
      return number;
  }
  return std::nullopt;
}

/// An expression without side effects that is cheap to repeat.
Node Builder::operand(Type type, int depth) {
  const bool was_pure = std::exchange(pure_, true);
  Node node;
  const std::size_t kind = random_source_.weighted({60, depth > 0 ? 25U : 0U, 12});
  if (kind == 1) {
    node = expression(depth);
    if (node.children.size() > 2 || random_source_.percent(65))
      node = variable(add_local(type, std::move(node), false));
  } else if (kind == 2) {
    Node base = leaf();
    const Op op =
        random_source_.pick({Op::add, Op::subtract, Op::multiply, Op::multiply, Op::bit_and, Op::bit_or, Op::bit_xor});
    node = make(op, std::move(base), constant(type));
  } else if (auto found = find_lvalue(Want::integer, false, random_source_.percent(75) ? type : Type{});
             found && found->type.qualifiers() == 0) {
    node =
        found->type == type || random_source_.percent(50) ? std::move(found->node) : cast(type, std::move(found->node));
  } else {
    node = leaf();
    node = variable(add_local(type, std::move(node), false));
  }
  pure_ = was_pure;
  return node;
}

Node Builder::idiom(std::size_t number, int depth) {
  const Program& patterns = idioms();
  Type type = scalar_type();
  if (types_[type].bits < 8 || types_[type].is_bit_int)
    type = basic::int_;
  const TypeInfo info = types_[type];
  const auto sized = [&](std::uint64_t size, bool is_signed) {
    return types_.integer_of_size(std::clamp<std::uint64_t>(size, 1, types_.model().has_int128 ? 16 : 8), is_signed);
  };
  const Type narrow = sized(info.size / 2, info.is_signed);
  const std::map<Type, Type> type_for{{basic::short_, type},
                                      {basic::schar, sized(info.size, true)},
                                      {basic::ushort, sized(info.size, false)},
                                      {basic::long_, sized(info.size * 2, info.is_signed)},
                                      {basic::ulong, sized(info.size * 2, false)},
                                      {basic::char_, narrow},
                                      {basic::uchar, sized(info.size / 2, false)}};
  const auto mapped = [&](Type marker) { return type_for.contains(marker) ? type_for.at(marker) : marker; };
  const auto typed = [&](u128 value) {
    skeleton_.constants.push_back(value);
    return literal(value, types_[basic::int_].wrap(value) == value ? basic::int_ : types_.promoted(type));
  };

  std::map<std::uint32_t, Node> filled;
  std::vector<Node> operands;
  const auto fill = [&](const std::string& name) {
    // Operands of one form, as in `x * 4` and `y * 4`, invite the compiler to move the common part outside.
    if (!operands.empty() && (name == "a" || name == "b") && is_arithmetic(operands[0].op) &&
        random_source_.percent(60)) {
      Node twin = operands[0];
      twin.children[0] = leaf();
      return operands.emplace_back(std::move(twin));
    }
    if (name == "a" || name == "b" || name == "c")
      return operands.emplace_back(name != "a" && random_source_.percent(8) ? constant(type) : operand(type, depth));
    if (name == "r")
      return target().node;
    if (name == "k" || name == "m")
      return constant(type);
    if (name == "s" || name == "t")
      return typed(random_source_.percent(30)
                       ? std::min(random_source_.pick({1U, 8U, 16U, 24U, 32U, 127U}), info.bits - 1)
                       : 1 + random_source_.below(info.bits - 1));
    if (name == "p")
      return typed(
          u128{1} << random_source_.below(random_source_.percent(50) ? 7 : info.bits - (info.is_signed ? 1 : 0)));
    const TypeInfo& limits = name[0] == 'N' ? types_[narrow] : info;
    return typed(name == "W" ? info.bits : name.ends_with("MAX") ? limits.max() : limits.min());
  };
  Node body = patterns.functions[number].body;
  for_each_node(body, [&](Node& node) {
    if (node.op != Op::declare)
      return;
    const std::uint32_t local = program_.add_variable({.type = mapped(patterns.variables[node.ref].type)});
    filled[std::exchange(node.ref, local)] = variable(local);
  });
  rewrite_nodes(body, [&](Node& node) {
    node.line = 0;
    if (node.op == Op::cast) {
      node.type = mapped(node.type);
      if (node.children[0].op == Op::variable && program_.variables[node.children[0].ref].type == node.type)
        hoist(node, node.children[0]);
    } else if (node.op == Op::variable) {
      if (!filled.contains(node.ref))
        filled[node.ref] = fill(patterns.variables[node.ref].name);
      node = Node(filled[node.ref]);
    } else if (node.op == Op::literal && types_[node.type].wrap(node.value) != node.value) {
      node.type = basic::long_; // as C types it where an int has 16 bits
    } else {
      fold_small_constants(node);
    }
  });
  if (!is_statement(number))
    hoist(body, body.children[0].children[0]);
  for (int misses = random_source_.pick({0, 0, 1, 1, 1, 2}); misses > 0; --misses)
    near_miss(body, operands);
  if (is_statement(number))
    return body.children.size() == 1 ? std::move(body.children[0]) : std::move(body);
  return random_source_.percent(35) ? cast(type, std::move(body)) : std::move(body);
}

/// Changes one detail, which an optimiser that matches the idiom too eagerly would overlook.
void Builder::near_miss(Node& root, const std::vector<Node>& operands) {
  std::vector<Node*> sites;
  const auto collect = [&](const auto& self, Node& node) -> void {
    if (node.is_expression() &&
        (node.op == Op::literal || node.op == Op::variable || (node.op >= Op::cast && node.op <= Op::conditional)))
      sites.push_back(&node);
    if (node.op < Op::cast)
      return;
    for (Node& child : node.children)
      if (!is_store(node.op) || &child != node.children.data())
        self(self, child);
  };
  collect(collect, root);
  if (!sites.empty())
    change_detail(*random_source_.pick(sites), operands);
}

/// `node` is a literal, a variable, a cast or an operator without side effects.
void Builder::change_detail(Node& node, const std::vector<Node>& operands) {
  if (node.op == Op::literal && !types_[node.type].is_integer()) {
    node.value = interesting_value(node.type);
  } else if (node.op == Op::literal) {
    const u128 value = node.value;
    node.value = types_[node.type].wrap(random_source_.pick(
        {value + 1, value - 1, value + 1, value - 1, value * 2, value * 2 + 1, value / 2, -value, ~value}));
    skeleton_.constants.push_back(node.value);
  } else if (node.op == Op::variable) {
    const Node other = operands.empty() ? node : random_source_.pick(operands);
    node = random_source_.percent(50) ? other : cast(scalar_type(), node);
  } else if (node.op == Op::cast) {
    node.type = random_source_.percent(60) && types_[node.type].is_integer() && node.type != basic::bool_
                    ? types_.with_sign(node.type, !types_[node.type].is_signed)
                    : scalar_type();
  } else if (random_source_.percent(25) || node.children.size() == 1) {
    hoist(node, node.children[node.op == Op::conditional ? 1 : 0]);
  } else if (random_source_.percent(25) || node.op == Op::conditional) {
    std::swap(node.children[node.children.size() - 2], node.children.back());
  } else if (is_comparison(node.op)) {
    node.op = random_source_.pick({Op::less, Op::greater, Op::less_equal, Op::greater_equal, Op::equal, Op::not_equal});
  } else if (is_shift(node.op)) {
    node.op = node.op == Op::shift_left ? Op::shift_right : Op::shift_left;
  } else if (node.op <= Op::remainder) {
    node.op = random_source_.pick({Op::multiply, Op::divide, Op::remainder});
  } else {
    node.op = node.op >= Op::logical_and
                  ? random_source_.pick({Op::logical_and, Op::logical_or, Op::bit_and, Op::bit_or})
                  : random_source_.pick({Op::add, Op::subtract, Op::bit_and, Op::bit_or, Op::bit_xor});
  }
}

} // namespace shakedown
