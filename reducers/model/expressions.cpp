// Passes on expressions and constants.

#include "reducers/model/edits.hpp"

#include <algorithm>

namespace shakedown {
namespace {

/// The part of a variable that has the `expected` type and lies at that offset.
std::optional<Node> path_to(const Types& types, Node base, Type type, std::uint64_t offset, Type expected) {
  const TypeInfo& info = types[type];
  if (offset == 0 && (type.plain() == expected.plain() ||
                      (info.is_scalar() && info.kind == types[expected].kind && info.size == types[expected].size)))
    return base;
  if (const std::uint64_t size = types[info.element].size; info.kind == Kind::array && size > 0)
    return path_to(types, make(Op::index, std::move(base), literal(offset / size)), info.element, offset % size,
                   expected);
  for (std::uint32_t at = 0; info.kind == Kind::record && at < info.fields.size(); ++at) {
    const Field& field = info.fields[at];
    if (const std::uint64_t start = field.bit_offset / 8;
        !field.is_bit_field() && offset >= start && offset - start < types[field.type].size)
      if (auto path = path_to(types, refer(Op::member, at, base), field.type, offset - start, expected))
        return path;
  }
  return std::nullopt;
}

std::optional<Node> pointee(const Sites& sites, const Node& pointer) {
  const Trace* trace = sites.trace(pointer);
  const auto target = trace != nullptr && trace->count > 0 ? Trace::target(trace->last) : std::nullopt;
  if (!target)
    return std::nullopt;
  return path_to(sites.types, variable(target->variable), sites.program.variables[target->variable].type,
                 target->offset, sites.types[pointer.result].element);
}

bool is_zero(const Node& node) {
  return node.op == Op::literal
             ? node.value == 0
             : (node.op == Op::list || node.op == Op::cast) && std::ranges::all_of(node.children, is_zero);
}

void trim_zeros(Node& list) {
  while (!list.children.empty() && is_zero(list.children.back()))
    list.children.pop_back();
}

} // namespace

void observed_values(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    const Trace* trace = sites.trace(node);
    if (trace == nullptr || node.op == Op::literal || node.op == Op::list)
      return trace != nullptr && node.op != Op::list;
    const TypeInfo& type = sites.types[node.result];
    const bool is_place = node.op == Op::address || sites.types[node.type].kind == Kind::array;
    if (!is_value(node, parent) || !type.is_scalar() || (trace->count == 0 && is_place))
      return true;
    if (type.is_arithmetic()) {
      // The type matters where an operator works in it.
      sites.replace(node, small_literal(sites.types, trace->last, node.result, is_binary(parent.op)));
    } else if (trace->last == 0) {
      sites.replace(node, cast(node.result, literal(0)));
    } else if (auto path = is_place ? std::nullopt : pointee(sites, node); path && parent.op != Op::deref) {
      sites.replace(node, make(Op::address, std::move(*path)));
    }
    return true;
  });
}

void direct_accesses(Sites& sites) {
  sites.walk([&](const Node& node, const Node&) {
    if (node.op == Op::deref && node.children[0].op == Op::address)
      sites.at(node, [](Program&, Node& deref) {
        if (deref.children[0].op == Op::address)
          hoist(deref, deref.children[0].children[0]);
      });
    else if (auto path = node.op == Op::deref ? pointee(sites, node.children[0]) : std::nullopt)
      sites.replace(node, std::move(*path));
    return true;
  });
}

void operands(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    if (!node.is_expression() || node.op == Op::list || node.op == Op::member || node.op == Op::compound_literal)
      return true;
    const bool valued = is_value(node, parent);
    const auto fits = [&](const Node& inner) {
      if (!valued)
        return node.is_lvalue ? inner.is_lvalue && inner.type == node.type : inner.has_effects;
      return inner.result == node.result ||
             (sites.types[inner.result].is_arithmetic() && sites.types[node.result].is_arithmetic());
    };
    for (std::size_t at = 0; at < node.children.size(); ++at) {
      const Node& child = node.children[at];
      if (node.op == Op::block_value ? !valued : fits(child) || (node.op == Op::cast && child.op == Op::literal))
        sites.hoist_kid(node, at);
      // Two operators may cancel, so that neither can go alone.
      for (std::size_t inner = 0; valued && inner < child.children.size() && child.is_expression(); ++inner)
        if (child.children[inner].op != Op::literal && child.children[inner].is_expression() &&
            fits(child.children[inner]) && node.children.size() + child.children.size() <= 3)
          sites.replace(node, child.children[inner]);
    }
    if (node.op == Op::assign && node.compound_operator != Op::nothing)
      sites.at(node, [](Program&, Node& store) { store.compound_operator = Op::nothing; });
    if (node.op == Op::assign && (node.compound_operator == Op::add || node.compound_operator == Op::subtract))
      sites.at(node, [](Program&, Node& store) {
        store = step(Op::pre_step, store.compound_operator, std::move(store.children[0]));
      });
    if (node.op == Op::assign && is_arithmetic(node.children[1].op) &&
        same_tree(node.children[0], node.children[1].children[0]))
      sites.replace(node, assign(node.children[0], node.children[1].children[1], node.children[1].op));
    if (node.op == Op::equal && is_zero(node.children[1]))
      sites.replace(node, make(Op::logical_not, node.children[0]));
    if (node.op == Op::index && is_zero(node.children[1]))
      sites.replace(node, make(Op::deref, node.children[0]));
    return true;
  });
}

void trivial_values(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    if (!is_value(node, parent) || !sites.types[node.result].is_scalar() || node.op == Op::literal ||
        node.op == Op::string)
      return true;
    sites.replace(node, literal(0));
    if (!sites.types[node.result].is_arithmetic())
      return true;
    sites.replace(node, literal(1));
    if (const Trace* trace = sites.trace(node); trace != nullptr && trace->varied)
      sites.replace(node, small_literal(sites.types, trace->first, node.result));
    return true;
  });
}

void initialisers(Sites& sites) {
  const auto drop = [](Program&, Node& declaration) { declaration.children.clear(); };
  for (const Node& global : sites.program.globals)
    if (!global.children.empty())
      sites.at(global, drop);
  sites.walk([&](const Node& node, const Node& parent) {
    if (node.op == Op::declare && !node.children.empty())
      sites.at(node, drop);
    if (node.op == Op::list && !node.children.empty())
      sites.at(node, [](Program&, Node& list) { trim_zeros(list); });
    if (parent.op == Op::list && !is_zero(node))
      sites.replace(node, make(Op::list));
    return parent.op != Op::list || node.op == Op::list;
  });
}

void constants(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    if (node.op == Op::string && !is_builtin(parent, Builtin::printf))
      sites.at(node, [](Program& program, Node& text) { text = program.string(""); });
    if (node.op != Op::literal)
      return true;
    const TypeInfo& type = sites.types[node.type];
    const bool negative = type.is_integer() && type.is_signed && static_cast<i128>(node.value) < 0;
    const u128 size = negative ? -node.value : node.value;
    std::vector<u128> values{0, 1};
    if (type.is_integer()) {
      values.insert(values.end(),
                    {2, size, node.value, TypeInfo::wrap_to(size, 32, false), TypeInfo::wrap_to(node.value, 8, false)});
      if (size > 9)
        values.insert(values.end(), {3, 8, 9, node.value & -node.value, negative ? -(size / 16) : size / 16,
                                     negative ? -(size / 2) : size / 2});
    }
    for (const u128 value : values)
      sites.replace(node, small_literal(sites.types, value, type.is_integer() ? node.type : basic::int_));
    return true;
  });
}

} // namespace shakedown
