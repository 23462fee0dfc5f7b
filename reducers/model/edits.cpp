#include "reducers/model/edits.hpp"

#include "program/analysis.hpp"
#include "program/printer.hpp"
#include "reducers/passes.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace shakedown {
namespace {

/// Drops empty statements and needless braces, which edits leave behind.
void tidy_block(Node& node) {
  if (node.op != Op::block)
    return;
  const auto is_plain_block = [](const Node& child) {
    return child.op == Op::block && std::ranges::count(child.children, Op::declare, &Node::op) == 0;
  };
  if (std::ranges::none_of(node.children,
                           [&](const Node& child) { return child.op == Op::nothing || is_plain_block(child); }))
    return;
  std::vector<Node> children;
  for (Node& child : node.children)
    if (is_plain_block(child))
      std::ranges::move(child.children, std::back_inserter(children));
    else if (child.op != Op::nothing)
      children.push_back(std::move(child));
  node.children = std::move(children);
}

/// Removes what had a use `before` the edit and has none now.
void collect_orphans(Program& program, const Uses& before) {
  for (bool removed = true; std::exchange(removed, false);) {
    const Uses now(program);
    const auto orphaned = [&](const Node& node) {
      return node.op == Op::declare && now.variables[node.ref] == 0 &&
             (node.ref >= before.variables.size() || before.variables[node.ref] > 0);
    };
    removed = std::erase_if(program.globals, orphaned) > 0;
    for (std::uint32_t ref = 0; ref < program.functions.size(); ++ref) {
      Function& function = program.functions[ref];
      if (function.is_defined() && now.functions[ref] == 0 && before.functions[ref] > 0 && function.name != "main") {
        function.body = {};
        removed = true;
      }
      std::set<std::uint32_t> targets;
      for_each_node(function.body, [&](const Node& node) {
        if (node.op == Op::goto_)
          targets.insert(node.ref);
      });
      rewrite_nodes(function.body, [&](Node& node) {
        if (node.op == Op::label && !targets.contains(node.ref))
          node = {};
        if (!orphaned(node))
          return;
        removed |= !node.children.empty();
        if (!node.children.empty() && node.children[0].op != Op::list && may_have_effects(node.children[0]))
          hoist(node, node.children[0]);
        else
          node = {};
      });
    }
  }
}

/// Gives each plain print the format that its argument's type now needs. Returns whether any changed.
bool mend_formats(Program& program) {
  bool changed = false;
  rewrite_all(program, [&](Node& node) {
    if (!is_builtin(node, Builtin::printf) || node.children.size() != 2 || node.children[0].op != Op::string)
      return;
    const std::string format = program.strings[node.children[0].ref];
    const Node& value = node.children[1];
    const TypeInfo& type = program.types[value.result];
    if (format.size() > 5 || !format.starts_with('%') || !format.ends_with('\n') || !type.is_arithmetic() ||
        type.bits > 64)
      return;
    Node mended = print_statement(program, value, value.bits != 0 ? basic::int_ : value.result);
    if (program.strings[mended.children[0].ref] == format) {
      program.strings.pop_back();
      return;
    }
    node = std::move(mended);
    changed = true;
  });
  return changed;
}

} // namespace

Uses::Uses(const Program& program) : variables(program.variables.size()), functions(program.functions.size()) {
  for_each_node_in(program, [&](const Node& node) {
    if (node.op == Op::variable || node.op == Op::function)
      ++(node.op == Op::variable ? variables : functions)[node.ref];
  });
}

bool is_value(const Node& node, const Node& parent) {
  const bool first = &node == parent.children.data();
  if (!node.is_expression() || node.op == Op::list || node.op == Op::function || parent.op == Op::block)
    return false;
  if (parent.op == Op::for_)
    return &node == &parent.children[1];
  return !first || !(is_store(parent.op) || parent.op == Op::address || parent.op == Op::member ||
                     parent.op == Op::comma || (parent.op == Op::index && parent.computation_type == basic::void_));
}

bool may_have_effects(const Node& node) {
  return is_store(node.op) || node.op == Op::call || node.op == Op::block_value ||
         (node.op == Op::builtin && has_effects(builtin_info(node.ref).kind)) ||
         std::ranges::any_of(node.children, may_have_effects);
}

void rewrite_all(Program& program, const std::function<void(Node&)>& visit) {
  for_each_root(program, [&](Node& root) { rewrite_nodes(root, visit); });
}

Node small_literal(const Types& types, u128 value, Type type, bool exact_type) {
  if (types[type].is_integer() && !exact_type)
    for (const Type plain : {basic::int_, basic::uint, basic::long_, basic::ulong})
      if (types[plain].wrap(value) == value)
        return literal(value, plain);
  return literal(value, types.promoted(type));
}

Candidate make_candidate(Program program, const std::string& file_name) {
  std::string text = print(program).text;
  return {.files = {{file_name, std::move(text)}}, .program = std::make_shared<const Program>(std::move(program))};
}

void Sites::replace(const Node& node, Node with) {
  at(node, [with = std::move(with)](Program&, Node& target) { target = with; });
}

void Sites::hoist_kid(const Node& node, std::size_t child) {
  at(node, [child](Program&, Node& target) { hoist(target, target.children[child]); });
}

void Sites::walk(const std::function<bool(const Node&, const Node&)>& visit) const {
  const auto descend = [&](const auto& self, const Node& parent) -> void {
    for (const Node& child : parent.children)
      if (visit(child, parent))
        self(self, child);
  };
  for_each_root(program, [&](const Node& root) { descend(descend, root); });
}

std::vector<std::uint32_t> Sites::variables() const {
  std::vector<std::uint32_t> refs;
  for_each_node_in(program, [&](const Node& node) {
    if (node.op == Op::declare)
      refs.push_back(node.ref);
  });
  for (const Function& function : program.functions)
    if (function.is_defined())
      refs.insert(refs.end(), function.parameters.begin(), function.parameters.end());
  return refs;
}

Proposals Sites::proposals(const Candidate& candidate) && {
  const std::size_t count = edits_.size();
  const auto apply = [edits = std::move(edits_), original = candidate.program, name = candidate.files[0].name,
                      before = Uses(program),
                      collects = collects_](std::span<const std::size_t> chosen) -> std::optional<Candidate> {
    Program program = *original;
    std::unordered_map<std::uint32_t, const NodeEdit*> by_node; // the first edit of a node wins
    for (const std::size_t site : chosen)
      if (edits[site].on_node)
        by_node.emplace(edits[site].node, &edits[site].on_node);
    if (!by_node.empty())
      rewrite_all(program, [&](Node& node) {
        if (const auto found = by_node.find(node.id); found != by_node.end())
          (*found->second)(program, node);
      });
    for (const std::size_t site : chosen)
      if (edits[site].on_program)
        edits[site].on_program(program);
    if (collects)
      collect_orphans(program, before);
    rewrite_all(program, [&](Node& node) {
      tidy_block(node);
      if (node.op == Op::declare) { // it may have been a parameter
        Type& type = program.variables[node.ref].type;
        type = type.plain().with(type.qualifiers() & ~unsigned{restrict_qualified});
      }
    });
    if (analyse(program) || (mend_formats(program) && analyse(program)))
      return std::nullopt;
    return make_candidate(std::move(program), name);
  };
  return {count, apply};
}

std::span<const Pass> model_passes() {
  using enum Pass::Style;
  const auto pass = [](std::string_view name, Pass::Style style, std::size_t max_tokens, void (*find)(Sites&)) {
    return Pass{name, style, max_tokens, [find](const Candidate& candidate, const Keys&) {
                  Sites sites(candidate);
                  find(sites);
                  return std::move(sites).proposals(candidate);
                }};
  };
  constexpr std::size_t any = SIZE_MAX;
  static const std::vector<Pass> passes{
      pass("unused definitions", repeat, any, unused_definitions),
      pass("code that never ran", chunks, any, code_that_never_ran),
      pass("print arguments", chunks, any, print_arguments),
      pass("outer statements", chunks, any, outer_statements),
      pass("statements", chunks, any, statements),
      pass("observed values", chunks, any, observed_values),
      pass("direct accesses", chunks, any, direct_accesses),
      pass("unread variables", chunks, any, unread_variables),
      pass("initialisers", chunks, any, initialisers),
      pass("callers", singles, 2000, callers),
      pass("unwrap statements", singles, 2000, unwrap_statements),
      pass("inline expressions", singles, 2000, inline_expressions),
      pass("operands", singles, 2000, operands),
      pass("signatures", chunks, 2000, signatures),
      pass("inline bodies", singles, 1000, inline_bodies),
      pass("members", chunks, 1000, members),
      pass("dimensions", singles, 1000, dimensions),
      pass("decorations", chunks, 1000, decorations),
      pass("propagate variables", singles, 500, propagate_variables),
      pass("trivial values", singles, 300, trivial_values),
      pass("simpler types", singles, 300, simpler_types),
      pass("move variables", singles, 200, move_variables),
      pass("merge variables", singles, 0, merge_variables),
      pass("constants", singles, 0, constants),
  };
  return passes;
}

} // namespace shakedown
