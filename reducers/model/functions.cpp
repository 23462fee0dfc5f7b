// Passes on whole functions: removing, inlining, and trimming signatures.

#include "reducers/model/edits.hpp"

#include <algorithm>
#include <utility>

namespace shakedown {
namespace {

bool calls(const Node& node, std::uint32_t function) {
  return node.op == Op::call && node.children[0].op == Op::function && node.children[0].ref == function;
}

const Function* defined_callee(const Program& program, const Node& node) {
  if (node.op != Op::call || node.children[0].op != Op::function)
    return nullptr;
  const Function& function = program.functions[node.children[0].ref];
  return function.is_defined() && !function.variadic ? &function : nullptr;
}

Node converted(const Program& program, Node value, Type type) {
  return value.result == type.plain() || !program.types[type].is_arithmetic() ? std::move(value)
                                                                              : cast(type, std::move(value));
}

/// Moves the body of a function with one call to just before that call's statement.
void inline_body(Program& program, std::uint32_t ref) {
  Function& function = program.functions[ref];
  Node body = std::exchange(function.body, {});
  Node result;
  if (!body.children.empty() && body.children.back().op == Op::return_) {
    if (!body.children.back().children.empty())
      result = std::move(body.children.back().children[0]);
    body.children.pop_back();
  }
  rewrite_nodes(body, [](Node& node) {
    if (node.op == Op::return_)
      node = {};
  });
  std::vector<Node> moved;
  // Returns whether the call was within `node`, and no block has taken the body in yet.
  const auto replace_call = [&](const auto& self, Node& node) -> bool {
    if (calls(node, ref)) {
      for (std::size_t at = 0; at < function.parameters.size(); ++at)
        moved.push_back(refer(Op::declare, function.parameters[at], std::move(node.children[at + 1])));
      std::ranges::move(body.children, std::back_inserter(moved));
      node = std::exchange(result, {});
      return true;
    }
    const auto holder = std::ranges::find_if(node.children, [&](Node& child) { return self(self, child); });
    if (holder == node.children.end() || node.op != Op::block)
      return holder != node.children.end();
    node.children.insert(holder, std::make_move_iterator(moved.begin()), std::make_move_iterator(moved.end()));
    return false;
  };
  for_each_root(program, [&](Node& root) { replace_call(replace_call, root); });
}

} // namespace

void unused_definitions(Sites& sites) {
  const Uses uses(sites.program);
  for (std::uint32_t ref = 0; ref < sites.program.functions.size(); ++ref)
    if (const Function& function = sites.program.functions[ref];
        function.is_defined() && uses.functions[ref] == 0 && function.name != "main")
      sites.anywhere([ref](Program& program) { program.functions[ref].body = {}; });
  for (const Node& global : sites.program.globals)
    if (uses.variables[global.ref] == 0)
      sites.anywhere([ref = global.ref](Program& program) {
        std::erase_if(program.globals, [&](const Node& node) { return node.ref == ref; });
      });
  sites.walk([&](const Node& node, const Node&) {
    if (node.op == Op::declare && uses.variables[node.ref] == 0 && !node.has_effects)
      sites.replace(node, {});
    return true;
  });
}

/// A compiler's crash needs no caller, and no body for what the culprit calls.
void callers(Sites& sites) {
  sites.keep_orphans();
  const Uses uses(sites.program);
  for (std::uint32_t ref = 0; ref < sites.program.functions.size(); ++ref) {
    if (!sites.program.functions[ref].is_defined())
      continue;
    sites.anywhere([ref, called = uses.functions[ref] > 0](Program& program) {
      Function& function = program.functions[ref];
      const Node body = std::exchange(function.body, {});
      for_each_node(body, [&](const Node& node) {
        if (node.op == Op::function)
          program.functions[node.ref].is_static = false;
      });
      function = {.name = "g" + std::to_string(ref),
                  .result = function.result,
                  .parameters = function.parameters,
                  .variadic = function.variadic,
                  .is_external = called};
    });
  }
}

void inline_expressions(Sites& sites) {
  sites.walk([&](const Node& node, const Node&) {
    const Function* function = defined_callee(sites.program, node);
    if (function == nullptr || function->body.children.size() != 1)
      return true;
    const Node& only = function->body.children[0];
    const Node* value = only.op == Op::return_ && !only.children.empty() ? only.children.data() : &only;
    if (!value->is_expression())
      return true;
    for (const bool converts : {false, true})
      sites.at(node, [function, value, converts](Program& program, Node& call) {
        Node result = *value;
        rewrite_nodes(result, [&](Node& use) {
          const auto parameter = std::ranges::find(function->parameters, use.ref);
          if (use.op != Op::variable || parameter == function->parameters.end())
            return;
          const Node& argument = call.children[static_cast<std::size_t>(parameter - function->parameters.begin()) + 1];
          use = converts ? converted(program, argument, program.variables[*parameter].type) : argument;
        });
        call = converts ? converted(program, std::move(result), function->result) : std::move(result);
      });
    return true;
  });
}

void inline_bodies(Sites& sites) {
  const Uses uses(sites.program);
  sites.walk([&](const Node& node, const Node&) {
    if (const Function* function = defined_callee(sites.program, node);
        function != nullptr && uses.functions[node.children[0].ref] == 1)
      sites.anywhere([ref = node.children[0].ref](Program& program) { inline_body(program, ref); });
    return true;
  });
}

void signatures(Sites& sites) {
  const Uses uses(sites.program);
  std::vector<bool> value_used(sites.program.functions.size());
  sites.walk([&](const Node& node, const Node& parent) {
    if (defined_callee(sites.program, node) != nullptr && parent.op != Op::block)
      value_used[node.children[0].ref] = true;
    return true;
  });
  for (std::uint32_t ref = 0; ref < sites.program.functions.size(); ++ref) {
    const Function& function = sites.program.functions[ref];
    if (!function.is_defined() && (!function.is_external || uses.functions[ref] == 0))
      continue;
    for (const std::uint32_t parameter : function.parameters)
      // One that is still used becomes a global, which starts with the argument if that is constant.
      sites.anywhere([ref, parameter](Program& program) {
        std::vector<std::uint32_t>& parameters = program.functions[ref].parameters;
        const std::ptrdiff_t position = std::ranges::find(parameters, parameter) - parameters.begin();
        parameters.erase(parameters.begin() + position);
        Node global = refer(Op::declare, parameter);
        rewrite_all(program, [&](Node& node) {
          if (!calls(node, ref) || std::ssize(node.children) <= position + 1)
            return;
          if (const Node& argument = node.children[static_cast<std::size_t>(position) + 1]; argument.is_constant)
            global.children = {argument};
          node.children.erase(node.children.begin() + position + 1);
        });
        if (Uses(program).variables[parameter] > 0)
          program.globals.push_back(std::move(global));
      });
    if (function.result != basic::void_ && function.is_defined() && function.name != "main" && !value_used[ref])
      sites.anywhere([ref](Program& program) {
        program.functions[ref].result = basic::void_;
        Node& body = program.functions[ref].body;
        rewrite_nodes(body, [&](Node& node) {
          if (node.op == Op::return_)
            node = make(Op::block, may_have_effects(node) ? std::move(node.children[0]) : Node{},
                        &node == &body.children.back() ? Node{} : make(Op::return_));
        });
      });
  }
}

} // namespace shakedown
