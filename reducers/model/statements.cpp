// Passes that remove statements, or take them out of their loops and branches.

#include "reducers/model/edits.hpp"

#include <algorithm>
#include <utility>

namespace shakedown {
namespace {

/// A declaration goes with its last use, and a function needs its last `return`.
bool is_removable(const Sites& sites, const Node& node, const Node& parent) {
  if (parent.op != Op::block || node.op == Op::declare || node.op == Op::label)
    return false;
  return node.op != Op::return_ || node.children.empty() || &node != &parent.children.back() ||
         std::ranges::none_of(sites.program.functions, [&](const Function& function) {
           return &function.body == &parent && function.name != "main";
         });
}

/// Removes the `break`, `continue` and `case` that belonged to the loop or switch whose body this was.
void detach(Node& node, bool from_switch) {
  if (node.op == Op::break_ ||
      (from_switch ? node.op == Op::case_ || node.op == Op::default_ : node.op == Op::continue_))
    node = {};
  if (node.op != Op::for_ && node.op != Op::do_ && node.op != Op::switch_)
    for (Node& child : node.children)
      detach(child, from_switch);
}

Node effects_of(Node& node) { return may_have_effects(node) || node.op == Op::declare ? std::move(node) : Node{}; }

void unwrap_loop(Sites& sites, const Node& node) {
  const std::size_t body = node.op == Op::do_ ? 0 : node.children.size() - 1;
  sites.at(node, [body](Program&, Node& loop) {
    detach(loop.children[body], loop.op == Op::switch_);
    loop = make(Op::block, loop.op == Op::do_ ? Node{} : effects_of(loop.children[0]), std::move(loop.children[body]));
  });
  if (node.op != Op::for_)
    return;
  for (std::size_t part = 0; part < 3; ++part)
    if (node.children[part].op != Op::nothing)
      sites.replace(node.children[part], {});
  if (node.children[1].op != Op::nothing)
    sites.at(node, [](Program&, Node& loop) {
      detach(loop.children[3], false);
      loop = make(Op::block, effects_of(loop.children[0]),
                  make(Op::if_, std::move(loop.children[1]), std::move(loop.children[3]), make(Op::block)));
    });
}

} // namespace

void code_that_never_ran(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    if (sites.never_ran(node) && is_removable(sites, node, parent)) {
      sites.replace(node, {});
      return false;
    }
    const bool branches = node.op == Op::if_ || node.op == Op::conditional;
    if (branches && sites.never_ran(node.children[1]) != sites.never_ran(node.children[2]))
      sites.at(node, [taken = sites.never_ran(node.children[1]) ? 2U : 1U](Program&, Node& branch) {
        Node test = effects_of(branch.children[0]), arm = std::move(branch.children[taken]);
        branch = test.op == Op::nothing
                     ? std::move(arm)
                     : make(branch.op == Op::if_ ? Op::block : Op::comma, std::move(test), std::move(arm));
      });
    return true;
  });
}

/// Prints what a checksum routine is given, so that the routine can go and one wrong value stands out.
void print_arguments(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    const bool prints = is_builtin(node, Builtin::printf);
    const bool sinks = node.op == Op::call && node.result == basic::void_ && node.children[0].op == Op::function;
    if (parent.op != Op::block || !(prints || sinks))
      return !node.is_expression();
    for (std::size_t at = 1; at < node.children.size(); ++at) {
      const Node& argument = node.children[at];
      if (!sites.types[argument.result].is_arithmetic() || argument.is_constant)
        continue;
      if (prints && node.children.size() == 2 && node.children[0].op == Op::string &&
          sites.program.strings[node.children[0].ref].size() <= 5)
        break;
      sites.at(node, [at](Program& program, Node& call) {
        const Type type = call.children[at].result;
        call = print_statement(program, std::move(call.children[at]), type);
      });
      if (sinks)
        break;
    }
    return false;
  });
}

/// The statements of each function's own block, `main`'s first: what they no longer reach goes with them.
void outer_statements(Sites& sites) {
  for (const bool mains : {false, true})
    for (auto function = sites.program.functions.rbegin(); function != sites.program.functions.rend(); ++function)
      for (const Node& node : function->body.children)
        if ((function->name == "main") == mains && is_removable(sites, node, function->body))
          sites.replace(node, {});
  sites.reverse();
}

void statements(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    const bool outer = std::ranges::any_of(sites.program.functions,
                                           [&](const Function& function) { return &function.body == &parent; });
    if (!outer && is_removable(sites, node, parent))
      sites.replace(node, {});
    return true;
  });
}

void unwrap_statements(Sites& sites) {
  sites.walk([&](const Node& node, const Node& parent) {
    if (node.op == Op::if_) {
      for (const std::size_t child : {1U, 2U, 0U})
        if (child == 0 ? node.children[0].has_effects : !node.children[child].children.empty())
          sites.hoist_kid(node, child);
      if (node.children[1].children.empty())
        sites.at(node, [](Program&, Node& branch) {
          branch = make(Op::if_, make(Op::logical_not, std::move(branch.children[0])), std::move(branch.children[2]),
                        make(Op::block));
        });
    } else if (node.op == Op::for_ || node.op == Op::do_ || node.op == Op::switch_) {
      unwrap_loop(sites, node);
    } else if (node.op == Op::block && parent.op == Op::block) {
      sites.at(parent, [position = &node - parent.children.data()](Program&, Node& outer) {
        std::vector<Node> inner = std::exchange(outer.children[static_cast<std::size_t>(position)], {}).children;
        outer.children.insert(outer.children.begin() + position, std::make_move_iterator(inner.begin()),
                              std::make_move_iterator(inner.end()));
      });
    }
    return true;
  });
}

} // namespace shakedown
