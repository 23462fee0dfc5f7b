#pragma once

#include "program/node.hpp"

#include <memory>
#include <optional>
#include <string>

namespace shakedown {

/// The accesses to a global with this in its name are counted, and the counts follow the program's output.
constexpr std::string_view watch_mark = "sd_watched";

/// A global, local or parameter. Names serve messages and `watch_mark` only: the printer makes up its own.
struct Variable {
  Type type;
  std::string name{};
  bool is_static = false;
  bool is_external = false; ///< defined elsewhere, so printed under its own name
  std::uint32_t aligned = 0;

  bool is_watched() const { return name.find(watch_mark) != std::string::npos; }
};

struct Function {
  std::string name{};
  Type result{};
  std::vector<std::uint32_t> parameters{};
  Node body{}; ///< a block, or `nothing` for a function that is defined elsewhere or was removed
  bool variadic = false;
  bool is_static = false;
  bool is_inline = false;
  bool is_external = false;
  std::vector<std::string> attributes{};

  bool is_defined() const { return body.op == Op::block; }
};

/// A C translation unit. Tables only grow, so an edit leaves every `ref` valid.
struct Program {
  Types types;
  std::vector<Variable> variables{};
  std::vector<Node> globals{}; ///< `declare` nodes
  std::vector<Function> functions{};
  std::vector<std::string> strings{};
  std::shared_ptr<const std::vector<std::string>> lines{}; ///< "file:line" texts, for imported programs

  // Derived by `analyse`.
  std::uint32_t node_count = 0;

  explicit Program(const DataModel& model = {}) : types(model) {}

  std::uint32_t add_variable(Variable variable);
  std::uint32_t add_global(Variable variable, std::optional<Node> initialiser = {});
  std::uint32_t add_function(Function function);
  Node string(std::string text);
  std::optional<std::uint32_t> main() const;
  Type type_of(const Function& function);
  /// "file:line", or empty.
  std::string where(std::uint32_t line) const;
};

/// Calls `visit` on each global's declaration and each function's body.
template <class P, class Visit>
void for_each_root(P& program, const Visit& visit) {
  for (auto& global : program.globals)
    visit(global);
  for (auto& function : program.functions)
    if (function.is_defined())
      visit(function.body);
}

template <class P, class Visit>
void for_each_node_in(P& program, const Visit& visit) {
  for_each_root(program, [&](auto& root) { for_each_node(root, visit); });
}

/// The node with that id in an analysed program, or null.
Node* find_node(Program& program, std::uint32_t id);

} // namespace shakedown
