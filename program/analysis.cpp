#include "program/analysis.hpp"

#include "program/builtins.hpp"
#include "program/typing.hpp"

#include <algorithm>

namespace shakedown {
namespace {

/// Whether finding where an lvalue lies, as opposed to reading it, touches no object.
bool has_fixed_address(const Node& node) {
  switch (node.op) {
  case Op::variable:
  case Op::string:
  case Op::function: return true;
  case Op::member: return has_fixed_address(node.children[0]);
  case Op::index:
    return (node.computation_type == basic::void_ ? has_fixed_address(node.children[0])
                                                  : node.children[0].is_constant) &&
           node.children[1].is_constant;
  default: return node.op == Op::deref && node.children[0].is_constant;
  }
}

bool uses_only_sign(const Node& parent, const Node& child) {
  if (is_comparison(parent.op))
    return std::ranges::any_of(parent.children,
                               [](const Node& side) { return side.op == Op::literal && side.value == 0; });
  return parent.op == Op::logical_not || parent.op == Op::logical_and || parent.op == Op::logical_or ||
         (parent.op >= Op::if_ && parent.op <= Op::do_) ||
         (parent.op == Op::conditional && &child == parent.children.data());
}

bool reads(const Node& node, std::uint32_t variable) {
  return node.op == Op::variable
             ? node.ref == variable
             : node.op != Op::address &&
                   std::ranges::any_of(node.children, [&](const Node& child) { return reads(child, variable); });
}

class Analysis {
public:
  Analysis(Program& program, bool audit)
      : program_(program), typing_(program), audit_(audit), in_scope_(program.variables.size()) {}

  void run() {
    program_.types.lay_out();
    for (const Node& global : program_.globals)
      in_scope_[global.ref] = true;
    for (Node& global : program_.globals)
      visit(global);
    for (Function& function : program_.functions)
      if (function.is_defined())
        visit(function);
    program_.node_count = next_id_;
  }

private:
  void visit(Function& function) {
    function_ = &function;
    labels_.clear();
    gotos_.clear();
    for (const std::uint32_t parameter : function.parameters)
      declare(parameter, function.body);
    visit(function.body);
    leave_scope(0);
    std::ranges::sort(labels_);
    require(std::ranges::adjacent_find(labels_) == labels_.end(), function.body, "a label is defined twice");
    for (const Node* jump : gotos_)
      require(std::ranges::binary_search(labels_, jump->ref), *jump, "the label is missing");
  }

  void declare(std::uint32_t ref, const Node& where) {
    require(!in_scope_[ref] && program_.types[program_.variables[ref].type].complete, where,
            "a variable is declared twice, or its type is incomplete");
    in_scope_[ref] = true;
    scope_.push_back(ref);
  }

  void leave_scope(std::size_t depth) {
    for (; scope_.size() > depth; scope_.pop_back())
      in_scope_[scope_.back()] = false;
  }

  void visit(Node& node) {
    node.id = next_id_++;
    const std::size_t depth = scope_.size();
    const int loop = node.op == Op::for_ || node.op == Op::do_ ? 1 : 0;
    if (node.op == Op::declare)
      require(!program_.variables[node.ref].type.has(restrict_qualified), node,
              "restrict is modelled only on parameters");
    if (node.op == Op::declare && function_ != nullptr)
      declare(node.ref, node);
    if (node.op == Op::switch_)
      cases_.emplace_back();
    node.has_effects = node.has_calls = node.reads_volatile = node.unsequenced = false;
    node.is_constant = true;
    for (Node& child : node.children) {
      const int inside = child.op == Op::block ? loop : 0;
      loops_ += inside;
      visit(child);
      loops_ -= inside;
      child.only_sign_used = child.op == Op::builtin && uses_only_sign(node, child);
      node.has_effects |= child.has_effects;
      node.has_calls |= child.has_calls;
      node.reads_volatile |= child.reads_volatile;
      node.is_constant &= child.is_constant;
    }
    node.end = next_id_;
    if (node.is_expression())
      expression(node);
    else
      statement(node);
    if (node.op != Op::declare)
      leave_scope(depth);
  }

  void expression(Node& node) {
    if (node.op == Op::variable)
      require(in_scope_[node.ref], node, "a variable is out of scope");
    if (node.op == Op::function)
      require(program_.functions[node.ref].is_defined() || program_.functions[node.ref].is_external, node,
              "a function is missing");
    require(node.op == Op::block_value || std::ranges::all_of(node.children, &Node::is_expression), node,
            "an operand is missing");
    const Type claimed = audit_ ? node.type : basic::void_;
    typing_.derive(node);
    const TypeInfo &was = program_.types[claimed], &is = program_.types[node.type];
    if (was.is_arithmetic() && node.op != Op::list)
      require(was.kind == is.kind && was.bits == is.bits && was.is_signed == is.is_signed, node,
              "the type of this expression is not modelled");
    derive_effects(node, is.kind);
  }

  static void derive_effects(Node& node, Kind kind) {
    const bool decays = kind == Kind::array || kind == Kind::function;
    if (node.op == Op::address)
      node.is_constant = has_fixed_address(node.children[0]);
    else if (node.is_lvalue && node.op != Op::compound_literal)
      node.is_constant = decays && has_fixed_address(node);
    node.reads_volatile |= node.op == Op::variable && node.type.has(volatile_qualified);

    const bool sequenced = node.op >= Op::logical_and && node.op <= Op::conditional;
    if (node.has_effects && !sequenced && node.children.size() > 1) {
      auto active = std::ranges::count(node.children, false, &Node::is_constant);
      if (node.op == Op::assign && (node.compound_operator == Op::nothing || node.has_calls) &&
          has_fixed_address(node.children[0]))
        --active;
      node.unsequenced = active > 1;
    }
    const bool is_builtin = node.op == Op::builtin;
    const bool calls = node.op == Op::call || (is_builtin && has_effects(builtin_info(node.ref).kind));
    node.has_calls |= calls;
    node.has_effects |= calls || is_store(node.op);
    if (node.has_effects || (is_builtin && reads_memory(builtin_info(node.ref).kind)))
      node.is_constant = false;
  }

  void statement(Node& node) {
    node.is_constant = false;
    node.type = node.result = basic::void_;
    switch (node.op) {
    case Op::declare:
      if (!node.children.empty()) {
        typing_.require_initialiser(program_.variables[node.ref].type, node.children[0]);
        require(function_ == nullptr || node.children[0].op != Op::list || !reads(node.children[0], node.ref), node,
                "an initialiser list reads its own object"); // in no fixed order (C17 6.7.9p23)
        require(function_ != nullptr || node.children[0].is_constant, node, "a static initialiser is not constant");
      }
      return;
    case Op::if_: typing_.require_scalar(node.children[0]); return;
    case Op::for_:
    case Op::do_:
      if (node.op == Op::do_ || node.children[1].op != Op::nothing)
        typing_.require_scalar(node.children[1]);
      return;
    case Op::switch_: close_switch(node); return;
    case Op::case_:
    case Op::default_:
      require(!cases_.empty(), node, "a case is outside any switch");
      cases_.back().push_back(&node);
      return;
    case Op::label: labels_.push_back(node.ref); return;
    case Op::goto_: gotos_.push_back(&node); break;
    case Op::break_: require(loops_ > 0 || !cases_.empty(), node, "break has nothing to leave"); break;
    case Op::continue_: require(loops_ > 0, node, "continue is outside any loop"); break;
    case Op::return_:
      require(function_ != nullptr && node.children.empty() == (function_->result == basic::void_), node,
              "return does not match its function");
      if (!node.children.empty())
        typing_.require_assignable(function_->result, node.children[0]);
      break;
    default: return;
    }
    node.has_effects = true; // a jump
  }

  void close_switch(Node& node) {
    require(program_.types[node.children[0].result].is_integer(), node, "the switch is not on an integer");
    node.computation_type = typing_.promoted(node.children[0]);
    std::vector<std::pair<Op, u128>> values;
    for (Node* label : cases_.back()) {
      label->type = node.computation_type;
      label->value = program_.types[node.computation_type].wrap(label->value);
      values.emplace_back(label->op, label->value);
    }
    cases_.pop_back();
    std::ranges::sort(values);
    require(std::ranges::adjacent_find(values) == values.end(), node, "a case value is repeated");
  }

  Program& program_;
  Typing typing_;
  bool audit_;
  std::vector<bool> in_scope_;
  std::vector<std::uint32_t> scope_;
  std::vector<std::uint32_t> labels_;
  std::vector<const Node*> gotos_;
  std::vector<std::vector<Node*>> cases_; ///< of each open switch
  const Function* function_ = nullptr;
  std::uint32_t next_id_ = 0;
  int loops_ = 0;
};

} // namespace

std::optional<Invalid> analyse(Program& program, bool audit) {
  try {
    Analysis(program, audit).run();
    return std::nullopt;
  } catch (Invalid& invalid) {
    return std::move(invalid);
  }
}

} // namespace shakedown
