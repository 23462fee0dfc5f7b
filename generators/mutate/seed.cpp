#include "generators/mutate/seed.hpp"

#include "generators/mutate/rebuilt_type.hpp"
#include "program/analysis.hpp"
#include "program/builtins.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace shakedown {
namespace {

constexpr std::uint64_t max_length = 72, max_nodes = 900, max_object_bytes = 8192;
constexpr int max_bound = 30; ///< for an input that bounds a loop or serves as a subscript

bool has_pointer(const Types& types, Type type) {
  const TypeInfo& info = types[types.innermost(type)];
  return info.kind == Kind::pointer ||
         std::ranges::any_of(info.fields, [&](const Field& field) { return has_pointer(types, field.type); });
}

/// Whether the harness may not write to all of it.
bool has_fixed_part(const Types& types, Type type) {
  const Type element = types.innermost(type);
  return element.has(const_qualified) || types[element].is_va_list ||
         std::ranges::any_of(types[element].fields,
                             [&](const Field& field) { return has_fixed_part(types, field.type); });
}

/// Whether the harness cannot make this call, or the call would end the batch.
bool is_outside(const Program& program, const Node& node) {
  if (node.op == Op::call)
    return node.children[0].op == Op::function && program.functions[node.children[0].ref].is_external;
  if (node.op != Op::builtin)
    return false;
  const BuiltinInfo& info = builtin_info(node.ref);
  return !info.in_runtime || (info.kind >= Builtin::printf && info.kind <= Builtin::abort) ||
         info.kind == Builtin::prefetch || info.kind == Builtin::unmodelled;
}

class Adapter {
public:
  Adapter(Program program, RandomSource& random_source)
      : random_source_(random_source), skeleton_{.program = std::move(program), .max_repairs = 6} {}

  std::optional<CaseSkeleton> run(const Features& features) {
    std::vector<std::uint32_t> roots;
    for (std::uint32_t ref = 0; ref < program_.functions.size(); ++ref)
      if (const Node& body = program_.functions[ref].body; body.end - body.id > 6)
        roots.insert(roots.end(), body.end - body.id > 25 ? 2 : 1, ref);
    if (roots.empty())
      return std::nullopt;
    const std::uint32_t root = random_source_.pick(roots);
    const bool is_main = program_.main() == root;
    keep_only(root);
    shorten_arrays();
    cut_ties();
    Node body = make(Op::block);
    if (!call_root(root, body))
      return std::nullopt;
    share_globals(is_main, body);
    skeleton_.entry = program_.add_function({.body = std::move(body)});
    if (analyse(program_) || !is_portable(features))
      return std::nullopt;
    return std::move(skeleton_);
  }

private:
  void keep_only(std::uint32_t root) {
    std::vector<bool> functions(program_.functions.size()), variables(program_.variables.size());
    const auto reach = [&](const auto& self, const Node& tree) -> void {
      for_each_node(tree, [&](const Node& node) {
        if (node.op == Op::function && !functions[node.ref]) {
          functions[node.ref] = true;
          self(self, program_.functions[node.ref].body);
        } else if (node.op == Op::variable && !variables[node.ref]) {
          variables[node.ref] = true;
          if (const auto global = std::ranges::find(program_.globals, node.ref, &Node::ref);
              global != program_.globals.end())
            self(self, *global);
        } else if (node.op == Op::literal && types_[node.type].is_integer()) {
          skeleton_.constants.push_back(node.value);
        }
      });
    };
    reach(reach, refer(Op::function, root));
    std::erase_if(program_.globals, [&](const Node& global) { return !variables[global.ref]; });
    for (std::uint32_t ref = 0; ref < functions.size(); ++ref) {
      Function& function = program_.functions[ref];
      function.name.clear();
      function.body = functions[ref] ? std::move(function.body) : Node{};
      std::erase_if(function.attributes,
                    [](const std::string& name) { return name != "noinline" && name != "noipa" && name != "cold"; });
    }
  }

  /// Tests of loops often have arrays of a thousand elements. Their lengths and the loops' bounds shrink alike.
  void shorten_arrays() {
    std::uint64_t longest = 0;
    for (std::uint32_t index = 0; index < types_.count(); ++index)
      longest = std::max(longest, types_[Type(index)].kind == Kind::array ? types_[Type(index)].count : 0);
    for_each_node_in(program_, [&](const Node& node) {
      if (node.op == Op::for_ && is_comparison(node.children[1].op) && node.children[1].children[1].op == Op::literal &&
          node.children[1].children[1].value <= 1 << 16)
        longest = std::max(longest, static_cast<std::uint64_t>(node.children[1].children[1].value));
    });
    const std::uint64_t factor = std::bit_ceil((longest + max_length - 1) / max_length);
    const auto shortened = [&](std::uint64_t length) {
      const std::uint64_t whole = (length + factor / 2) / factor, over = length - whole * factor;
      return length < max_length / 2 || length > longest
                 ? length
                 : std::max<std::uint64_t>(whole, 8) + (over + 1 <= 2 ? over : 0);
    };
    const auto length_of = [&](std::uint64_t count) { return count == 0 ? max_length : shortened(count); };
    for (Variable& variable : program_.variables)
      variable.type = rebuilt_type(types_, variable.type, std::identity(), length_of);
    for_each_node_in(program_, [&](Node& node) {
      if (node.op == Op::list && types_[node.type].kind == Kind::array)
        node.children.resize(std::min<std::size_t>(node.children.size(), shortened(types_[node.type].count)));
      for (std::size_t part = 0; part < 2 && node.op == Op::for_; ++part)
        for_each_node(node.children[part], [&](Node& bound) {
          if (bound.op == Op::literal && bound.value <= longest)
            bound.value = shortened(static_cast<std::uint64_t>(bound.value));
        });
    });
    types_.lay_out();
  }

  /// Adds a function that folds its argument into a checksum, and returns a few bits that the compiler cannot know.
  void add_note() {
    const std::uint32_t sum = program_.add_global({.type = basic::ullong}),
                        value = program_.add_variable({.type = basic::ullong});
    Function note{.result = basic::int_, .parameters = {value}, .is_static = random_source_.percent(30)};
    note.body =
        make(Op::block,
             assign(variable(sum), make(Op::add, make(Op::multiply, variable(sum), literal(37)),
                                        make(Op::add, variable(value), literal(1)))),
             make(Op::return_, make(Op::bit_and, make(Op::shift_right, variable(sum), literal(3)), literal(3))));
    if (!note.is_static)
      note.attributes = {"noinline", "noipa"};
    note_ = program_.add_function(std::move(note));
  }

  Node note(Node value) {
    if (!note_)
      add_note();
    return make(Op::call, refer(Op::function, note_.value_or(0)), std::move(value));
  }

  void cut_ties() {
    std::vector<Node> bodies;
    for (Function& function : program_.functions)
      bodies.push_back(std::exchange(function.body, {}));
    for (std::size_t ref = 0; ref < bodies.size(); ++ref) {
      // After a change, `if (x != 42) abort();` would fail alike for every wrong x. So note x itself.
      for_each_node(bodies[ref], [&](Node& node) {
        if (node.op == Op::if_ && node.children[1].children.size() == 1 && node.children[2].children.empty() &&
            is_builtin(node.children[1].children[0], Builtin::abort) && is_comparison(node.children[0].op) &&
            types_[node.children[0].children[0].result].is_integer() && random_source_.percent(70))
          node = note(Node(node.children[0].children[0]));
      });
      rewrite_nodes(bodies[ref], [&](Node& node) {
        if (is_outside(program_, node))
          node = noted_call(node);
      });
      program_.functions[ref].body = std::move(bodies[ref]);
    }
    for (Function& function : program_.functions)
      function.is_external = false;
  }

  Node noted_call(const Node& call) {
    const Type result = call.result;
    Node notes;
    for (const Node& argument : call.children)
      if (types_[argument.result].is_integer())
        notes = notes.op == Op::nothing ? note(argument) : make(Op::comma, std::move(notes), note(argument));
    if (notes.op == Op::nothing)
      notes = note(literal(call.id % 8));
    notes =
        cast(result, types_[result].kind == Kind::pointer ? make(Op::comma, std::move(notes), cast(result, literal(0)))
                                                          : std::move(notes));
    notes.result = result;
    return notes;
  }

  std::optional<Node> argument(Type type, int depth = 0) {
    const TypeInfo info = types_[type];
    if (info.kind != Kind::pointer)
      return info.complete && info.size > 0 ? std::optional(variable(program_.add_global({.type = type.plain()})))
                                            : std::nullopt;
    Type element = info.element.plain() == basic::void_ ? basic::uchar : info.element.plain();
    const TypeInfo pointee = types_[element];
    if (depth > 1 || !pointee.complete || pointee.size == 0 || pointee.kind == Kind::function)
      return std::nullopt;
    if (pointee.kind == Kind::pointer) {
      std::optional<Node> inner = argument(element, depth + 1);
      return inner ? std::optional(make(Op::address, variable(program_.add_global({.type = element}, inner))))
                   : std::nullopt;
    }
    const Type array = types_.array_of(
        element, std::clamp<std::uint64_t>(640 / pointee.size, 2, pointee.kind == Kind::record ? 34 : max_length));
    // Two arguments may overlap, unless the function says otherwise.
    if (!arrays_.contains(array) || type.has(restrict_qualified) || random_source_.percent(75))
      return variable(arrays_[array] = program_.add_global({.type = array}));
    return make(Op::add, variable(arrays_[array]), literal(random_source_.below(2)));
  }

  bool call_root(std::uint32_t root, Node& body) {
    std::set<std::uint32_t> bounds;
    for_each_node_in(program_, [&](const Node& node) {
      for (std::size_t part = node.op == Op::for_ ? 0 : 1;
           part < 2 && (node.op == Op::for_ || node.op == Op::do_ || node.op == Op::index); ++part)
        for_each_node(node.children[part], [&](const Node& use) {
          if (use.op == Op::variable && types_[use.type].is_integer() && types_[use.type].bits >= 8)
            bounds.insert(use.ref);
        });
    });
    for (const std::uint32_t ref : bounds)
      skeleton_.ranges[ref] = {0, max_bound};
    const Function function = program_.functions[root];
    Node call = make(Op::call, refer(Op::function, root));
    for (const std::uint32_t parameter : function.parameters) {
      const Type type = program_.variables[parameter].type;
      std::optional<Node> value =
          types_[type].is_integer() && random_source_.percent(10) ? literal(random_source_.below(20)) : argument(type);
      if (!value)
        return false;
      if (value->op == Op::variable && bounds.contains(parameter))
        skeleton_.ranges[value->ref] = {0, random_source_.pick({4, max_bound, max_bound})};
      call.children.push_back(std::move(*value));
    }
    if (random_source_.percent(65))
      program_.functions[root].attributes = {"noinline", "noipa"};
    else
      program_.functions[root].is_static = true;
    if (types_[function.result].kind == Kind::pointer)
      call = note(make(Op::logical_not, std::move(call)));
    else if (function.result != basic::void_ && !function.parameters.empty())
      call = assign(variable(program_.add_global({.type = function.result})), std::move(call));
    else if (types_[function.result].is_integer() && !function.body.children.empty() &&
             function.body.children.back().op == Op::return_)
      call = note(std::move(call));
    body.children.push_back(std::move(call));
    return true;
  }

  /// Decides which globals the harness sets and sums up. Any other that may change allows one run only.
  void share_globals(bool is_main, Node& body) {
    const bool closed = random_source_.percent(is_main ? 50 : 15);
    std::uint64_t bytes = 0;
    for (const Node& global : std::vector(program_.globals)) {
      Variable& variable = program_.variables[global.ref];
      const Type type = variable.type;
      const TypeInfo info = types_[type];
      const bool is_const = types_.innermost(variable.type).has(const_qualified), declared = !global.children.empty();
      const bool opaque =
          info.kind != Kind::pointer && declared && (has_pointer(types_, variable.type) || info.has_union);
      if (declared || (is_main && !variable.name.empty()))
        skeleton_.preset.insert(global.ref);
      variable.name.clear();
      variable.is_external = false;
      variable.is_static = has_fixed_part(types_, type) || opaque || (closed && variable.is_static) ||
                           bytes + info.size > types_.model().max_case_bytes * 3U / 4;
      bytes += variable.is_static ? 0 : info.size;
      skeleton_.single_input |= variable.is_static && !is_const;
      // A compound literal here is a static object too, with no name to reset it by.
      for_each_node(global, [&](const Node& node) { skeleton_.single_input |= node.op == Op::compound_literal; });
      if (variable.is_static && !is_const && info.is_integer())
        body.children.push_back(note(shakedown::variable(global.ref)));
      if (info.kind == Kind::pointer && !declared && !is_main)
        if (const std::optional<Node> where = argument(type))
          std::ranges::find(program_.globals, global.ref, &Node::ref)->children = {*where};
    }
  }

  bool is_portable(const Features& features) const {
    bool portable = program_.node_count <= max_nodes && features.gnu;
    for_each_node_in(program_, [&](const Node& node) {
      const Type type = node.op == Op::declare ? program_.variables[node.ref].type : node.type;
      const TypeInfo& info = types_[type];
      portable &= !is_builtin(node, Builtin::shuffle) && !is_builtin(node, Builtin::alloca) &&
                  (features.shuffle_vector || !is_builtin(node, Builtin::shuffle_vector)) &&
                  (features.convert_vector || !is_builtin(node, Builtin::convert_vector)) &&
                  (features.bit_int || !info.is_bit_int) && info.size <= max_object_bytes &&
                  (info.kind != Kind::vector || info.size <= 64) && (node.op != Op::declare || info.size > 0) &&
                  (!info.is_va_list || node.op != Op::variable ||
                   std::ranges::count(program_.globals, node.ref, &Node::ref) == 0) &&
                  std::ranges::none_of(types_[types_.innermost(type)].fields,
                                       [&](const Field& field) { return types_[field.type].size == 0; });
    });
    return portable;
  }

  RandomSource& random_source_;
  CaseSkeleton skeleton_;
  Program& program_ = skeleton_.program;
  Types& types_ = program_.types;
  std::optional<std::uint32_t> note_;
  std::map<Type, std::uint32_t> arrays_; ///< the latest that was made for an argument
};

} // namespace

std::optional<CaseSkeleton> sketch_of(Program program, RandomSource& random_source, const Features& features) {
  return Adapter(std::move(program), random_source).run(features);
}

} // namespace shakedown
