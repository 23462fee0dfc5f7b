// Passes that simplify types. They read the types that `analyse` left on the nodes before the edit.

#include "reducers/model/edits.hpp"

#include <algorithm>
#include <set>

namespace shakedown {
namespace {

/// `type` with every `from` in it, behind arrays and pointers too, changed to `to`.
Type substituted(Types& types, Type type, Type from, Type to) {
  if (type.plain() == from)
    return types.qualified(to, type.qualifiers());
  const TypeInfo info = types[type];
  if (info.kind != Kind::pointer && !info.is_sequence())
    return type;
  const Type element = substituted(types, info.element, from, to);
  return (info.kind == Kind::pointer ? types.pointer_to(element)
          : info.kind == Kind::array ? types.array_of(element, info.count)
                                     : types.vector_of(element, info.count))
      .with(type.qualifiers());
}

void substitute_everywhere(Program& program, Type from, Type to) {
  Types& types = program.types;
  const auto change = [&](Type& type) { type = substituted(types, type, from, to); };
  for (Variable& variable : program.variables)
    change(variable.type);
  for (Function& function : program.functions)
    if (function.name != "main")
      change(function.result);
  for (std::uint32_t index = 0; index < types.count(); ++index)
    for (std::size_t at = 0; types[Type(index)].kind == Kind::record && at < types[Type(index)].fields.size(); ++at) {
      const Type changed = substituted(types, types[Type(index)].fields[at].type, from, to);
      Field& field = types.edit_record(Type(index)).fields[at];
      field.type = changed;
      field.bits = std::min(field.bits, static_cast<int>(types[changed].bits));
    }
  rewrite_all(program, [&](Node& node) {
    if (node.op == Op::cast || node.op == Op::compound_literal || node.op == Op::builtin)
      change(node.type);
  });
}

/// Every type that the printed program names, innermost ones included.
std::set<Type> types_in_use(const Sites& sites) {
  std::set<Type> found;
  const auto add = [&](const auto& self, Type type) -> void {
    if (!found.insert(type.plain()).second)
      return;
    self(self, sites.types[type].element);
    for (const Field& field : sites.types[type].fields)
      self(self, field.type);
  };
  for (const std::uint32_t ref : sites.variables())
    add(add, sites.program.variables[ref].type);
  for_each_node_in(sites.program, [&](const Node& node) {
    if (node.op == Op::cast || node.op == Op::compound_literal || node.op == Op::call)
      add(add, node.type);
  });
  return found;
}

/// `after` counts the members after it, which stays true while earlier ones go.
void remove_member(Program& program, Type record, std::size_t after) {
  std::vector<Field>& fields = program.types.edit_record(record).fields;
  if (after >= fields.size() || fields.size() == 1)
    return;
  const auto doomed = fields.end() - 1 - static_cast<std::ptrdiff_t>(after);
  const auto number = static_cast<std::uint32_t>(doomed - fields.begin());
  const bool is_union = program.types[record].is_union;
  const std::ptrdiff_t position = std::count_if(fields.begin(), doomed, [](const Field& field) { return field.named; });
  rewrite_all(program, [&](Node& node) {
    const bool initialises = node.op == Op::list && node.type.plain() == record;
    if (initialises && !is_union && doomed->named && position < std::ssize(node.children))
      node.children.erase(node.children.begin() + position);
    if ((initialises || (node.op == Op::member && node.children[0].type.plain() == record)) && node.ref >= number &&
        node.ref > 0)
      --node.ref;
  });
  fields.erase(doomed);
}

void unwrap_record(Program& program, Type record) {
  rewrite_all(program, [&](Node& node) {
    const bool initialises = node.op == Op::list && node.type.plain() == record && !node.children.empty();
    if (initialises || (node.op == Op::member && node.children[0].type.plain() == record)) {
      const Type type = node.type;
      hoist(node, node.children[0]);
      if (node.is_lvalue)
        node.type = type;
    }
  });
  substitute_everywhere(program, record, program.types[record].fields[0].type.plain());
}

/// Gives the dimension `level` deep in an array variable a new length. With 0, keeps only the element `kept`.
void reshape(Program& program, std::uint32_t ref, int level, std::uint64_t length, std::uint64_t kept) {
  Types& types = program.types;
  const auto rebuild = [&](const auto& self, Type type, int depth) -> Type {
    const TypeInfo info = types[type];
    if (info.kind != Kind::array)
      return type;
    if (depth < level)
      return types.array_of(self(self, info.element, depth + 1), info.count);
    return length == 0 ? info.element : types.array_of(info.element, length);
  };
  program.variables[ref].type = rebuild(rebuild, program.variables[ref].type, 0);
  const auto cut = [&](const auto& self, Node& list, int depth) -> void {
    if (list.op != Op::list)
      return;
    if (depth < level)
      for (Node& child : list.children)
        self(self, child, depth + 1);
    else if (length > 0)
      list.children.resize(std::min<std::size_t>(list.children.size(), length));
    else if (kept < list.children.size())
      hoist(list, list.children[kept]);
    else
      list = make(Op::list);
  };
  const auto subscripts = [&](const auto& self, const Node& node) -> int {
    return node.op == Op::index                         ? self(self, node.children[0]) + 1
           : node.op == Op::variable && node.ref == ref ? 0
                                                        : -1000;
  };
  const auto visit = [&](const auto& self, Node& node) -> void {
    if (node.op == Op::declare && node.ref == ref && !node.children.empty())
      cut(cut, node.children[0], 0);
    if (node.op == Op::index && subscripts(subscripts, node.children[0]) == level) {
      if (length == 0)
        return hoist(node, node.children[0]);
      if (node.children[1].op == Op::literal)
        node.children[1].value %= length;
    }
    for (Node& child : node.children)
      self(self, child);
  };
  for_each_root(program, [&](Node& root) { visit(visit, root); });
}

/// Simpler types to try in place of an arithmetic one.
std::vector<Type> simpler(const Types& types, Type type) {
  const TypeInfo& info = types[type];
  if (!info.is_arithmetic() || type.plain() == basic::int_)
    return {};
  std::vector<Type> options{basic::int_, info.bits == 8 ? basic::char_ : types.integer_of_size(info.size, true),
                            basic::uint, basic::long_,
                            info.is_integer() ? types.integer_of_size(info.size, info.is_signed) : basic::float_};
  std::erase(options, type.plain());
  return options;
}

Type base_of(const Types& types, Type type) {
  return types[type].kind == Kind::pointer || types[type].kind == Kind::array ? base_of(types, types[type].element)
                                                                              : type;
}

Type without_qualifiers(Types& types, Type type) {
  const TypeInfo info = types[type];
  if (info.kind == Kind::pointer)
    return types.pointer_to(without_qualifiers(types, info.element));
  return info.kind == Kind::array ? types.array_of(without_qualifiers(types, info.element), info.count) : type.plain();
}

} // namespace

void members(Sites& sites) {
  for (const Type record : types_in_use(sites)) {
    const TypeInfo& info = sites.types[record];
    if (info.kind != Kind::record || info.is_va_list)
      continue;
    if (info.fields.size() == 1 && sites.types[info.fields[0].type].kind != Kind::pointer)
      sites.anywhere([record](Program& program) { unwrap_record(program, record); });
    for (std::size_t after = info.fields.size(); info.fields.size() > 1 && after-- > 0;)
      sites.anywhere([record, after](Program& program) { remove_member(program, record, after); });
  }
}

void dimensions(Sites& sites) {
  for (const std::uint32_t ref : sites.variables()) {
    // For each dimension, the last and the greatest subscript seen.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> seen;
    for_each_node_in(sites.program, [&](const Node& node) {
      std::size_t level = 0;
      const Node* base = node.op == Op::index ? node.children.data() : &node;
      for (; base->op == Op::index; base = base->children.data())
        ++level;
      if (node.op != Op::index || base->op != Op::variable || base->ref != ref)
        return;
      const Trace* trace = sites.trace(node.children[1]);
      const u128 first = trace != nullptr ? trace->first : node.children[1].value,
                 last = trace != nullptr ? trace->last : first;
      seen.resize(std::max(seen.size(), level + 1));
      seen[level] = {last, std::max<u128>({seen[level].second, first, last})};
    });
    int level = 0;
    for (Type type = sites.program.variables[ref].type; sites.types[type].kind == Kind::array;
         type = sites.types[type].element, ++level) {
      seen.resize(std::max(seen.size(), static_cast<std::size_t>(level) + 1));
      const auto [last, greatest] = seen[static_cast<std::size_t>(level)];
      const std::uint64_t count = sites.types[type].count;
      for (const std::uint64_t length : {std::uint64_t{0}, greatest + 1, count / 2, count - 1})
        if (length < count)
          sites.anywhere([=, kept = last](Program& program) { reshape(program, ref, level, length, kept); });
    }
  }
}

/// Qualifiers, storage classes, attributes, packing and bit-field widths.
void decorations(Sites& sites) {
  for (const std::uint32_t ref : sites.variables()) {
    const Variable& variable = sites.program.variables[ref];
    if (variable.is_static || variable.aligned != 0)
      sites.anywhere([ref](Program& program) { program.variables[ref] = {.type = program.variables[ref].type}; });
    bool qualified = false;
    for (Type type = variable.type; type != basic::void_; type = sites.types[type].element)
      qualified |= type.qualifiers() != 0;
    if (qualified)
      sites.anywhere([ref](Program& program) {
        program.variables[ref].type = without_qualifiers(program.types, program.variables[ref].type);
      });
  }
  for (std::uint32_t ref = 0; ref < sites.program.functions.size(); ++ref) {
    const Function& function = sites.program.functions[ref];
    if (!function.is_defined())
      continue;
    if (function.is_inline)
      sites.anywhere([ref](Program& program) { program.functions[ref].is_inline = false; });
    if (function.is_static)
      sites.anywhere([ref](Program& program) { program.functions[ref].is_static = false; });
    for (const std::string& attribute : function.attributes)
      sites.anywhere([ref, attribute](Program& program) { std::erase(program.functions[ref].attributes, attribute); });
  }
  for (const Type record : types_in_use(sites)) {
    const TypeInfo& info = sites.types[record];
    if (info.packed || info.pack != 0 || info.aligned != 0)
      sites.anywhere([record](Program& program) {
        TypeInfo& changed = program.types.edit_record(record);
        changed.packed = false;
        changed.pack = changed.aligned = 0;
      });
    for (std::size_t at = 0; info.kind == Kind::record && at < info.fields.size(); ++at)
      if (const Field& field = info.fields[at];
          field.named && (field.is_bit_field() || field.type.qualifiers() != 0 || field.packed || field.aligned != 0))
        sites.anywhere([record, at, type = field.type.plain()](Program& program) {
          program.types.edit_record(record).fields[at] = {.type = type};
        });
  }
}

void simpler_types(Sites& sites) {
  const Types& types = sites.types;
  for (const Type from : types_in_use(sites))
    for (const Type to : simpler(types, from))
      sites.anywhere([from, to](Program& program) { substitute_everywhere(program, from, to); });
  for (const std::uint32_t ref : sites.variables()) {
    const Type from = base_of(types, sites.program.variables[ref].type).plain();
    for (const Type to : simpler(types, from))
      sites.anywhere([ref, from, to](Program& program) {
        program.variables[ref].type = substituted(program.types, program.variables[ref].type, from, to);
      });
  }
  for (std::uint32_t ref = 0; ref < sites.program.functions.size(); ++ref)
    if (sites.program.functions[ref].is_defined())
      for (const Type to : simpler(types, sites.program.functions[ref].result))
        sites.anywhere([ref, to](Program& program) { program.functions[ref].result = to; });
  sites.walk([&](const Node& node, const Node&) {
    if (node.op == Op::cast)
      for (const Type to : simpler(types, node.type))
        sites.at(node, [to](Program&, Node& conversion) { conversion.type = to; });
    return true;
  });
}

} // namespace shakedown
