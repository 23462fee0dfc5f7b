#include "program/program.hpp"

#include <algorithm>

namespace shakedown {

std::uint32_t Program::add_variable(Variable variable) {
  variables.push_back(std::move(variable));
  return static_cast<std::uint32_t>(variables.size() - 1);
}

std::uint32_t Program::add_global(Variable variable, std::optional<Node> initialiser) {
  const std::uint32_t ref = add_variable(std::move(variable));
  globals.push_back(initialiser ? refer(Op::declare, ref, std::move(*initialiser)) : refer(Op::declare, ref));
  return ref;
}

std::uint32_t Program::add_function(Function function) {
  functions.push_back(std::move(function));
  return static_cast<std::uint32_t>(functions.size() - 1);
}

Node Program::string(std::string text) {
  strings.push_back(std::move(text));
  return refer(Op::string, static_cast<std::uint32_t>(strings.size() - 1));
}

std::optional<std::uint32_t> Program::main() const {
  for (std::uint32_t ref = 0; ref < functions.size(); ++ref)
    if (functions[ref].is_defined() && functions[ref].name == "main")
      return ref;
  return std::nullopt;
}

Type Program::type_of(const Function& function) {
  std::vector<Type> parameters;
  parameters.reserve(function.parameters.size());
  for (const std::uint32_t parameter : function.parameters)
    parameters.push_back(variables[parameter].type);
  return types.function(function.result, parameters, function.variadic);
}

std::string Program::where(std::uint32_t line) const { return lines && line < lines->size() ? (*lines)[line] : ""; }

Node* find_node(Program& program, std::uint32_t id) {
  Node* found = nullptr;
  for_each_root(program, [&](Node& root) {
    if (root.contains(id))
      found = &root;
  });
  while (found != nullptr && found->id != id)
    found = &*std::ranges::find_if(found->children, [&](const Node& child) { return child.contains(id); });
  return found;
}

} // namespace shakedown
