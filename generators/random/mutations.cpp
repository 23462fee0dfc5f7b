// Changes to code that someone else wrote. A test shows the very shape that an optimisation needs, so a small change
// to it lands on the edge of that optimisation.

#include "generators/random/builder.hpp"

#include "generators/mutate/rebuilt_type.hpp"
#include "program/analysis.hpp"
#include "program/builtins.hpp"
#include "program/interpreter.hpp"

#include <algorithm>

namespace shakedown {
namespace {

bool is_plain_operator(const Node& node) { return node.op >= Op::cast && node.op <= Op::conditional; }

/// Calls `visit` on each statement in a block, and on each arithmetic expression whose value is used.
template <class Visit>
void for_each_site(const Types& types, const Node& node, const Visit& visit) {
  if (is_builtin(node, Builtin::shuffle_vector) || is_builtin(node, Builtin::barrier) || node.op == Op::block_value)
    return;
  for (const Node& child : node.children) {
    if (is_binary(node.op == Op::assign ? node.compound_operator : node.op) &&
        types[node.result].kind == Kind::vector && types[child.result].kind != Kind::vector)
      continue; // it must fit a lane
    const bool is_place = &child == node.children.data() && (is_store(node.op) || node.op == Op::address);
    if (node.op == Op::block
            ? child.op != Op::declare && !is_label(child.op)
            : child.is_expression() && child.op != Op::list && !is_place && types[child.result].is_arithmetic())
      visit(child, node.op == Op::block);
    for_each_site(types, child, visit);
  }
}

/// What `Builder::descend` can find its way through.
bool is_usable(const Types& types, Type type) {
  const TypeInfo& info = types[type];
  if (info.kind == Kind::record)
    return !info.fields.empty() && !info.is_va_list && std::ranges::all_of(info.fields, [&](const Field& field) {
      const Type element = types.innermost(field.type);
      return field.named && types[element].is_integer() && !element.has(const_qualified);
    });
  return info.is_arithmetic() || ((info.is_sequence() || info.kind == Kind::pointer) && is_usable(types, info.element));
}

} // namespace

CaseSkeleton Builder::mutate(std::size_t functions, const Program& donor) {
  // New code goes mostly into blocks that never run: there it may do anything, and only the compiler takes note.
  Profile profile;
  std::string nothing;
  Interpreter(program_, {.max_steps = 20'000, .profile = &profile}).call(skeleton_.entry, {}, "", nothing);
  policy_.jumps = 0;
  policy_.records = policy_.copy = policy_.long_jump = policy_.unrolled = 0;
  policy_.style = Style::control;
  for (const Node& global : program_.globals) {
    const Variable& variable = program_.variables[global.ref];
    if (is_usable(types_, variable.type))
      globals_.push_back(
          {global.ref,
           !variable.is_static || (skeleton_.single_input && !types_.innermost(variable.type).has(const_qualified)),
           true});
  }
  for (int changes = random_source_.pick({1, 1, 2, 2, 3, 4, 6}), tries = 0; changes > 0 && tries < 12; ++tries) {
    std::vector<std::pair<std::size_t, std::uint32_t>> sites;
    for (std::size_t ref = 0; ref < functions; ++ref)
      for_each_site(types_, program_.functions[ref].body, [&](const Node& executor, bool is_statement) {
        const bool never_ran = is_statement && executor.id < profile.size() && profile[executor.id].count == 0;
        sites.insert(sites.end(), never_ran ? 3 : 1, {ref, executor.id});
      });
    CaseSkeleton before = skeleton_; // a change may touch any part, and turn out invalid
    const std::vector<Name> names = globals_;
    if (sites.empty() || random_source_.percent(18)) {
      retype();
    } else {
      const auto [ref, id] = random_source_.pick(sites);
      Function function = std::move(program_.functions[ref]);
      mutate_at(function, id, donor);
      program_.functions[ref] = std::move(function);
      profile.clear();
    }
    if (analyse(program_)) {
      skeleton_ = std::move(before);
      globals_ = names;
    } else {
      --changes;
    }
  }
  return std::move(skeleton_);
}

void Builder::mutate_at(Function& function, std::uint32_t id, const Program& donor) {
  const auto see = [&](std::uint32_t ref, bool writable) {
    const Type type = program_.variables[ref].type;
    if (is_usable(types_, type))
      locals_.push_back({ref, writable && !types_.innermost(type).has(const_qualified)});
  };
  locals_.clear();
  for (const std::uint32_t parameter : function.parameters)
    see(parameter, true);
  loop_depth_ = 0;
  Node *node = &function.body, *parent = node, *statement = node;
  while (node->id != id) {
    Node* next = &*std::ranges::find_if(node->children, [&](const Node& child) { return child.contains(id); });
    for (const Node* earlier = node->children.data(); earlier != next; ++earlier)
      if (earlier->op == Op::declare)
        see(earlier->ref, node->op == Op::block);
    loop_depth_ += next->op == Op::block && (node->op == Op::for_ || node->op == Op::do_) ? 1 : 0;
    if (node->op == Op::block) {
      parent = node;
      statement = next;
    }
    node = next;
  }
  result_ = function.result;
  budget_ = 3;
  const std::ptrdiff_t position = statement - parent->children.data();
  const Node added =
      block([&] { node == statement ? mutate_statement(*node, donor) : mutate_expression(*node, donor); });
  parent->children.insert(parent->children.begin() + position, added.children.begin(), added.children.end());
}

void Builder::mutate_expression(Node& node, const Program& donor) {
  const bool has_detail = node.op == Op::literal || node.op == Op::variable || is_plain_operator(node);
  const bool is_integer = types_[node.result].is_integer();
  switch (random_source_.weighted({has_detail ? 50U : 0U, 14, 12, 12, 6, 8})) {
  case 0: return change_detail(node, {leaf()});
  case 1: node = cast(scalar_type(), std::move(node)); return;
  case 2: {
    const Op op =
        is_integer ? random_source_.pick(policy_.operators) : random_source_.pick({Op::add, Op::multiply, Op::negate});
    node = !is_binary(op) ? make(op, std::move(node))
                          : make(op, std::move(node), random_source_.percent(50) ? leaf() : constant(scalar_type()));
    return;
  }
  case 3: node = node.op == Op::literal || random_source_.percent(50) ? leaf() : constant(scalar_type()); return;
  case 4: node = splice(donor, false).value_or(node); return;
  default:
    echoes_.push_back(node);
    const unsigned echoes = std::exchange(policy_.echoes, 40);
    node = fresh_expression(2);
    policy_.echoes = echoes;
  }
}

void Builder::mutate_statement(Node& node, const Program& donor) {
  switch (random_source_.weighted({30, 10, 10, 10, 12, 14, is_store(node.op) ? 14U : 0U})) {
  case 0: return statement();
  case 1: node = make(Op::block); return;
  case 2: {
    Node copy = cloned(node);
    near_miss(copy, {});
    return emit(std::move(copy));
  }
  case 3: node = make(Op::if_, condition(1), as_block(std::move(node)), make(Op::block)); return;
  case 4: {
    const std::uint32_t counter = program_.add_variable({.type = scalar_type()});
    Node test = make(Op::less, variable(counter), loop_bound(random_source_.pick({1, 2, 3, 8, 17}), 0, 9, basic::int_));
    node = make(Op::for_, refer(Op::declare, counter, literal(0)), std::move(test),
                step(Op::post_step, Op::add, variable(counter)), as_block(std::move(node)));
    return;
  }
  case 5: return emit(splice(donor, true).value_or(make(Op::block)));
  default:
    node.compound_operator = node.op != Op::assign
                                 ? (node.compound_operator == Op::add ? Op::subtract : Op::add)
                                 : random_source_.pick({Op::nothing, Op::add, Op::subtract, Op::multiply, Op::bit_and,
                                                        Op::bit_or, Op::bit_xor});
  }
}

/// A statement or an expression of `donor`, with ours in place of the objects that it names.
std::optional<Node> Builder::splice(const Program& donor, bool is_statement) {
  std::vector<const Node*> sites;
  for (const Function& function : donor.functions)
    for_each_site(donor.types, function.body, [&](const Node& executor, bool whole) {
      if (whole == is_statement && executor.end - executor.id >= 4 && executor.end - executor.id <= 80 &&
          !executor.has_calls)
        sites.push_back(&executor);
    });
  if (sites.empty())
    return std::nullopt;
  std::vector<std::pair<Node, Node>> objects;
  bool fits = true;
  // Only the basic types have the same handles in both programs.
  const auto adopt = [&](const auto& self, Node& node) -> void {
    const Type type = node.op == Op::declare ? donor.variables[node.ref].type : node.type;
    fits &= type.index() < basic::count && node.op != Op::label && node.op != Op::goto_ && node.op != Op::list &&
            (node.op != Op::builtin || builtin_info(node.ref).in_runtime);
    node.line = 0;
    if (!fits)
      return;
    if (node.op == Op::declare) {
      const std::uint32_t ref = program_.add_variable({.type = type});
      objects.emplace_back(variable(std::exchange(node.ref, ref)), variable(ref));
    } else if (node.is_lvalue) {
      auto known = std::ranges::find_if(objects, [&](const auto& entry) { return same_tree(entry.first, node); });
      if (known == objects.end())
        known = objects.emplace(known, node, target().node);
      node = known->second;
      return;
    }
    for (Node& child : node.children)
      self(self, child);
  };
  Node part = *random_source_.pick(sites);
  adopt(adopt, part);
  return fits ? std::optional(std::move(part)) : std::nullopt;
}

/// Gives one variable, or everything of its type, another integer type.
void Builder::retype() {
  std::vector<std::uint32_t> used;
  for_each_node_in(program_, [&](const Node& node) {
    if (node.op == Op::variable && !skeleton_.ranges.contains(node.ref))
      used.push_back(node.ref);
  });
  if (used.empty())
    return;
  const std::uint32_t chosen = random_source_.pick(used);
  Type from = program_.variables[chosen].type;
  while (types_[from].kind == Kind::array || types_[from].kind == Kind::pointer)
    from = types_[from].element;
  if (!types_[from].is_arithmetic())
    return;
  const Type to = types_[from].is_integer() && from.plain() != basic::bool_ && random_source_.percent(35)
                      ? types_.with_sign(from.plain(), !types_[from].is_signed)
                      : scalar_type();
  const auto swapped = [&](Type base) { return base.plain() == from.plain() ? to.with(base.qualifiers()) : base; };
  const auto mapped = [&](Type type) { return rebuilt_type(types_, type, swapped); };
  const bool everywhere = random_source_.percent(55);
  for (std::uint32_t ref = 0; ref < program_.variables.size(); ++ref)
    if (ref == chosen || everywhere)
      program_.variables[ref].type = mapped(program_.variables[ref].type);
  if (!everywhere)
    return;
  for (Function& function : program_.functions)
    function.result = mapped(function.result);
  for_each_node_in(program_, [&](Node& node) { node.type = node.op == Op::cast ? mapped(node.type) : node.type; });
}

} // namespace shakedown
