// What the model's passes share.
//
// An edit need not keep the program's meaning, or even its validity: `analyse` throws out what is not C, and the
// interpreter works out the new right answer. So passes are short, and may guess.

#pragma once

#include "program/builtins.hpp"
#include "reducers/search.hpp"

namespace shakedown {

/// The sites that one pass finds in one program. An edit runs later on a copy, perhaps after others.
class Sites {
public:
  explicit Sites(const Candidate& candidate)
      : program(*candidate.program), types(program.types), profile_(candidate.profile.get()) {}

  const Program& program;
  const Types& types;

  using NodeEdit = std::function<void(Program&, Node&)>;
  using ProgramEdit = std::function<void(Program&)>;
  void at(const Node& node, NodeEdit edit) { edits_.push_back({node.id, std::move(edit), {}}); }
  void replace(const Node& node, Node with);
  void hoist_kid(const Node& node, std::size_t child);
  void anywhere(ProgramEdit edit) { edits_.push_back({0, {}, std::move(edit)}); }
  void reverse() { std::reverse(edits_.begin(), edits_.end()); }
  /// Normally whatever loses its last use goes too.
  void keep_orphans() { collects_ = false; }

  /// What the node did; null if the program was not run.
  const Trace* trace(const Node& node) const { return profile_ != nullptr ? &(*profile_)[node.id] : nullptr; }
  bool never_ran(const Node& node) const { return profile_ != nullptr && trace(node)->count == 0; }

  /// Calls `visit` on each node that has a parent, parents first. It returns whether to go on into the node.
  void walk(const std::function<bool(const Node& node, const Node& parent)>& visit) const;
  /// The variables that are declared, parameters included.
  std::vector<std::uint32_t> variables() const;

  Proposals proposals(const Candidate& candidate) &&;

private:
  struct Edit {
    std::uint32_t node;
    NodeEdit on_node;
    ProgramEdit on_program;
  };
  const Profile* profile_;
  std::vector<Edit> edits_;
  bool collects_ = true;
};

/// Whether `node` stands where its value is used: neither as a statement nor as a place.
bool is_value(const Node& node, const Node& parent);
/// As `Node::has_effects`, for a tree that has been edited since it was analysed.
bool may_have_effects(const Node& node);
/// Rewrites every node of the program, kids first.
void rewrite_all(Program& program, const std::function<void(Node&)>& visit);
/// `value` as a literal of as few tokens as may be, or with `exact_type`, of the promoted `type`.
Node small_literal(const Types& types, u128 value, Type type, bool exact_type = false);

/// How often each variable and function is named.
struct Uses {
  explicit Uses(const Program& program);
  std::vector<int> variables, functions;
};

// The passes, by file. `model_passes` is their table.
void unused_definitions(Sites& sites);
void callers(Sites& sites);
void inline_expressions(Sites& sites);
void inline_bodies(Sites& sites);
void signatures(Sites& sites);

void code_that_never_ran(Sites& sites);
void print_arguments(Sites& sites);
void outer_statements(Sites& sites);
void statements(Sites& sites);
void unwrap_statements(Sites& sites);

void observed_values(Sites& sites);
void direct_accesses(Sites& sites);
void operands(Sites& sites);
void trivial_values(Sites& sites);
void initialisers(Sites& sites);
void constants(Sites& sites);

void unread_variables(Sites& sites);
void propagate_variables(Sites& sites);
void move_variables(Sites& sites);
void merge_variables(Sites& sites);

void members(Sites& sites);
void dimensions(Sites& sites);
void decorations(Sites& sites);
void simpler_types(Sites& sites);

} // namespace shakedown
