// Passes that remove, move and merge variables.

#include "reducers/model/edits.hpp"

#include <algorithm>
#include <utility>

namespace shakedown {
namespace {

Node* declaration_of(Program& program, std::uint32_t ref) {
  Node* found = nullptr;
  for_each_node_in(program, [&](Node& node) {
    if (node.op == Op::declare && node.ref == ref)
      found = &node;
  });
  return found;
}

void replace_uses(Program& program, const Node& place, const Node& with) {
  rewrite_all(program, [&](Node& node) {
    if (same_tree(node, place))
      node = with;
  });
}

bool is_global(const Program& program, std::uint32_t ref) {
  return std::ranges::count(program.globals, ref, &Node::ref) > 0;
}

/// Whether the node gives a whole variable a value.
bool defines(const Node& node) {
  return node.op == Op::declare ? !node.children.empty() && node.children[0].op != Op::list
                                : node.op == Op::assign && node.children[0].op == Op::variable;
}

std::uint32_t defined_variable(const Node& node) { return node.op == Op::declare ? node.ref : node.children[0].ref; }

} // namespace

void unread_variables(Sites& sites) {
  std::vector<int> reads = Uses(sites.program).variables;
  std::vector<std::pair<const Node*, bool>> stores;
  sites.walk([&](const Node& node, const Node& parent) {
    if (const Node* root = is_store(node.op) ? root_variable(node.children[0]) : nullptr) {
      --reads[root->ref];
      stores.emplace_back(&node, is_value(node, parent) || parent.op == Op::comma);
    }
    return true;
  });
  for (const auto& [store, valued] : stores) {
    if (reads[root_variable(store->children[0])->ref] > 0)
      continue;
    if (store->op == Op::assign && (valued || store->children[1].has_effects))
      sites.hoist_kid(*store, 1);
    else if (!valued)
      sites.replace(*store, {});
  }
}

/// Puts the value that is stored in a variable, or in part of one, where that is read.
void propagate_variables(Sites& sites) {
  for_each_node_in(sites.program, [&](const Node& definition) {
    if (!defines(definition) && definition.op != Op::assign)
      return;
    const Node place = definition.op == Op::declare ? variable(definition.ref) : definition.children[0];
    const Type type = definition.op == Op::declare ? sites.program.variables[definition.ref].type : place.type;
    const Node& value = definition.children.back();
    const auto propose = [&](Node with) {
      sites.anywhere([place, id = definition.id, with = std::move(with)](Program& program) {
        rewrite_all(program, [&](Node& node) {
          if (node.id == id && node.op == Op::assign)
            node = {};
          else if (node.op == Op::declare && place.op == Op::variable && node.ref == place.ref)
            node.children.clear();
        });
        replace_uses(program, place, with);
        rewrite_all(program, [](Node& node) {
          if (node.op == Op::deref && node.children[0].op == Op::address)
            hoist(node, node.children[0].children[0]);
        });
      });
    };
    propose(value);
    if (sites.types[type].is_arithmetic() && value.result != type.plain())
      propose(cast(type, value));
  });
}

/// Locals become globals, which need no initialiser and share one declaration; constant stores become initialisers.
void move_variables(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    if (node.op == Op::declare)
      for (const bool keeps_value : {false, true})
        sites.anywhere([ref = node.ref, keeps_value](Program& program) {
          Node* local = is_global(program, ref) ? nullptr : declaration_of(program, ref);
          if (local == nullptr)
            return;
          Node global = std::exchange(*local, {});
          if (!global.children.empty() && !global.children[0].is_constant && keeps_value)
            *local = assign(variable(ref), std::move(global.children[0]));
          if (local->op == Op::assign || !keeps_value)
            global.children.clear();
          const auto alike = std::ranges::find(program.globals, program.variables[ref].type,
                                               [&](const Node& other) { return program.variables[other.ref].type; });
          program.globals.insert(alike, std::move(global));
        });
    if (node.op == Op::assign && defines(node) && !is_value(node, parent) && parent.op != Op::comma)
      sites.anywhere([id = node.id](Program& program) {
        Node store;
        rewrite_all(program, [&](Node& other) {
          if (other.id == id && other.op == Op::assign)
            std::swap(store, other);
        });
        if (Node* declaration = defines(store) ? declaration_of(program, defined_variable(store)) : nullptr)
          declaration->children = {std::move(store.children[1])};
      });
    return true;
  });
  sites.anywhere([](Program& program) {
    std::ranges::stable_sort(program.globals, {}, [&](const Node& global) {
      const Variable& variable = program.variables[global.ref];
      Type base = variable.type;
      while (program.types[base].kind == Kind::array || program.types[base].kind == Kind::pointer)
        base = program.types[base].element;
      return std::pair(base, variable.is_static);
    });
  });
}

void merge_variables(Sites& sites) {
  constexpr std::size_t max_variables = 12;
  const std::vector<std::uint32_t> variables = sites.variables();
  if (variables.size() > max_variables)
    return;
  const auto kind = [&](std::uint32_t ref) { return sites.types[sites.program.variables[ref].type].kind; };
  for (const std::uint32_t gone : variables)
    for (const std::uint32_t kept : variables)
      if (gone != kept && kind(gone) == kind(kept))
        sites.anywhere([gone, kept](Program& program) { replace_uses(program, variable(gone), variable(kept)); });
  // A place within an array or a struct may do as well as a scalar that is there already.
  sites.walk([&](const Node& node, const Node&) {
    if ((node.op == Op::index || node.op == Op::member || node.op == Op::deref) && sites.types[node.type].is_scalar())
      for (const std::uint32_t other : variables)
        if (kind(other) == sites.types[node.type].kind)
          sites.replace(node, variable(other));
    return true;
  });
}

} // namespace shakedown
