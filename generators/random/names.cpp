// Variables, and the ways into them: members, subscripts and pointers.

#include "generators/random/builder.hpp"

#include "program/case.hpp"

#include <algorithm>
#include <bit>

namespace shakedown {

Type Builder::record_type(int depth) {
  TypeInfo record;
  if (random_source_.percent(12)) {
    // Members of one size, so that a store to one leaves no byte of another unspecified.
    const std::uint64_t size = random_source_.pick({2U, 4U, 8U});
    record.is_union = true;
    for (std::uint64_t part = size; part > 0 && record.fields.size() < 3; part /= random_source_.pick({2U, 4U})) {
      const Type type = types_.integer_of_size(part, random_source_.percent(50));
      record.fields.push_back({.type = part == size ? type : types_.array_of(type, size / part)});
    }
    return types_.add_record(std::move(record));
  }
  const unsigned bit_fields = random_source_.pick({0U, 0U, 50U, 100U});
  record.packed = policy_.gnu && random_source_.percent(12);
  for (int count = random_source_.between(2, 4); count > 0; --count) {
    Field field{.type = scalar_type()};
    const TypeInfo info = types_[field.type];
    if (info.is_bit_int || info.bits > 64)
      field.type = basic::int_;
    if (random_source_.percent(bit_fields))
      field.bits =
          random_source_.between(1, static_cast<int>(std::min(types_[field.type].bits, types_[basic::int_].bits)));
    else if (random_source_.percent(12) && !record.packed)
      field.type = depth > 0 && random_source_.percent(50) ? record_type(depth - 1)
                                                           : types_.array_of(field.type, 2 + random_source_.below(3));
    record.fields.push_back(field);
  }
  return types_.add_record(std::move(record));
}

Builder::Name& Builder::add_global(Type type, std::optional<Node> initialiser, bool is_output) {
  Variable global{.type = type};
  bool writable = true;
  if (!is_output && !globals_.empty()) {
    // What the compiler can see: in a closed case most data, in another a constant now and then.
    const bool is_pointer = initialiser.has_value();
    const bool closed = policy_.style == Style::closed;
    global.is_static = closed ? random_source_.percent(types_[type].is_scalar() ? 60 : 25)
                              : !is_pointer && types_[type].size < 40 && random_source_.percent(6);
    writable = closed || !global.is_static;
    if (!writable && random_source_.percent(60))
      global.type = types_.qualified(type, const_qualified);
    if (global.is_static && !is_pointer && (!closed || random_source_.percent(60)))
      initialiser = shakedown::initialiser(
          types_, type, [&](Type leaf, std::uint64_t, unsigned) { return interesting_value(leaf.plain()); });
  }
  global.is_static |= types_.innermost(type).has(const_qualified);
  const std::uint32_t ref = program_.add_global(std::move(global), std::move(initialiser));
  if (is_output)
    return output_ = {.ref = ref};
  return globals_.emplace_back(Name{.ref = ref, .writable = writable, .is_global = true});
}

std::uint32_t Builder::add_local(Type type, Node initialiser, bool in_scope) {
  const std::uint32_t ref = program_.add_variable({.type = type});
  if (hoists_locals()) {
    // A jump may pass any statement, so every local gets a value at the top.
    hoisted_.push_back(refer(Op::declare, ref, types_[type].kind == Kind::pointer ? initialiser : make(Op::list)));
    emit(assign(variable(ref), std::move(initialiser)));
  } else {
    emit(refer(Op::declare, ref, std::move(initialiser)));
  }
  if (in_scope)
    locals_.push_back({.ref = ref});
  return ref;
}

std::uint32_t Builder::add_bounded_input(Type type, int low, int high) {
  const std::uint32_t ref = add_global(type, {}, true).ref;
  skeleton_.ranges[ref] = {low, high};
  return ref;
}

bool Builder::holds(Type type, Want want) const {
  const TypeInfo& info = types_[type];
  switch (info.kind) {
  case Kind::integer: return want == Want::integer;
  case Kind::floating: return want == Want::real;
  case Kind::record: return want == Want::record || want == Want::integer;
  case Kind::vector: return want == Want::vector || holds(info.element, want);
  default: return holds(info.element, want);
  }
}

Builder::Lvalue Builder::descend(Lvalue from, Want want, int extent) {
  const Kind kind = types_[from.type].kind;
  const Type element = types_[from.type].element;
  if (kind == Kind::pointer && extent == 1)
    return descend({make(Op::deref, std::move(from.node)), element}, want, 1);
  if (kind == Kind::pointer || kind == Kind::array || (kind == Kind::vector && want != Want::vector)) {
    Node index = subscript(kind == Kind::pointer ? extent : static_cast<int>(types_[from.type].count));
    return descend({make(Op::index, std::move(from.node), std::move(index)), element}, want, 1);
  }
  if (kind != Kind::record || want == Want::record)
    return from;
  const auto number = static_cast<std::uint32_t>(random_source_.below(types_[from.type].fields.size()));
  const Field field = types_[from.type].fields[number];
  return descend({refer(Op::member, number, std::move(from.node)), field.type, field.is_bit_field()}, want, 1);
}

std::optional<Builder::Lvalue> Builder::find_lvalue(Want want, bool for_writing, Type exact) {
  std::vector<Name*> candidates;
  for (std::vector<Name>* names : {&globals_, &locals_})
    for (Name& name : *names) {
      Type type = program_.variables[name.ref].type;
      if ((for_writing && !name.writable) || !holds(type, want))
        continue;
      // Favour what is near: locals over globals, and in a loop, what its counter can index.
      const bool indexed = name.extent > 1 || types_[type].kind == Kind::array;
      const int weight = indexed && loop_depth_ > 0          ? (policy_.style == Style::kernel ? 8 : 3)
                         : name.is_global || name.is_counter ? 1
                                                             : 2;
      while (types_[type].kind == Kind::pointer || types_[type].kind == Kind::array)
        type = types_[type].element;
      if (exact == basic::void_ || type.plain() == exact)
        candidates.insert(candidates.end(), static_cast<std::size_t>(weight), &name);
    }
  if (candidates.empty())
    return std::nullopt;
  Name* name = random_source_.pick(candidates);
  name->written |= for_writing;
  return descend({variable(name->ref), program_.variables[name->ref].type}, want, name->extent);
}

Builder::Lvalue Builder::target() {
  // A fresh output cannot be overwritten later, so no wrong value is hidden.
  if (loop_depth_ > 0 || !random_source_.percent(policy_.style == Style::scalar ? 65 : 20))
    if (auto found = find_lvalue(Want::integer, true))
      return std::move(*found);
  const Type type = scalar_type();
  return {variable(add_global(type, {}, true).ref), type};
}

Node Builder::subscript(int length) {
  std::vector<Name> counters;
  for (const Name& name : locals_)
    if (name.is_counter && name.high - name.low < length)
      counters.push_back(name);
  if (!counters.empty() && random_source_.percent(90)) {
    const Name counter = random_source_.percent(60) ? counters.back() : random_source_.pick(counters);
    Node index = variable(counter.ref);
    if (counter.bias != 0)
      index = make(Op::subtract, std::move(index),
                   literal(counter.bias, types_.promoted(program_.variables[counter.ref].type)));
    const int span = counter.high - counter.low;
    const int stride =
        random_source_.percent(50) ? std::clamp((length - 1) / std::max(span, 1), 1, random_source_.between(1, 4)) : 1;
    if (stride > 1)
      index = make(Op::multiply, std::move(index), literal(static_cast<u128>(stride)));
    // The least offset that keeps every index within bounds, and the room above it.
    const int least = -counter.low * stride, room = length - 1 - span * stride;
    int offset = random_source_.percent(55) ? std::clamp(0, least, least + room)
                                            : least + random_source_.between(0, std::min(room, 4));
    if (random_source_.percent(8))
      return make(Op::subtract, literal(static_cast<u128>(length - 1 - offset)), std::move(index));
    return offset == 0 ? index
                       : make(offset > 0 ? Op::add : Op::subtract, std::move(index),
                              literal(static_cast<u128>(std::abs(offset))));
  }
  const auto bound = static_cast<unsigned>(length);
  if (random_source_.percent(70) || subscript_depth_ > 0)
    return literal(random_source_.below(bound));
  ++subscript_depth_;
  Node value = leaf();
  --subscript_depth_;
  if (random_source_.percent(65))
    return make(Op::bit_and, std::move(value), literal(std::bit_floor(bound) - 1));
  return make(Op::remainder, cast(basic::uint, std::move(value)), literal(bound));
}

Node Builder::address(Type pointee, int extent) {
  std::vector<std::uint32_t> candidates;
  for (const Name& name : globals_) {
    const Type type = program_.variables[name.ref].type;
    const bool fits = types_[type].kind == Kind::array && types_[type].element == pointee &&
                      std::cmp_greater_equal(types_[type].count, extent);
    if (name.writable && (fits || (type == pointee && extent == 1 && name.extent == 1)))
      candidates.push_back(name.ref);
  }
  if (candidates.empty()) {
    std::optional<Node> initialiser;
    if (types_[pointee].kind == Kind::pointer)
      initialiser = address(types_[pointee].element, 1);
    const Type type = extent == 1 ? pointee : types_.array_of(pointee, static_cast<std::uint64_t>(extent));
    candidates.push_back(add_global(type, std::move(initialiser), true).ref);
    globals_.push_back({.ref = candidates.back(), .is_global = true});
  }
  const std::uint32_t ref = random_source_.pick(candidates);
  const Type type = program_.variables[ref].type;
  if (type == pointee)
    return make(Op::address, variable(ref));
  return make(Op::address, make(Op::index, variable(ref),
                                literal(random_source_.below(types_[type].count - static_cast<unsigned>(extent) + 1))));
}

/// Declares a pointer, or aims one elsewhere, perhaps through another pointer.
void Builder::point_somewhere() {
  std::vector<Name> pointers;
  for (const std::vector<Name>* names : {&globals_, &locals_})
    for (const Name& name : *names)
      if (const Type type = program_.variables[name.ref].type;
          types_[type].kind == Kind::pointer && type.qualifiers() == 0)
        pointers.push_back(name);
  if (pointers.empty() || random_source_.percent(40)) {
    const Type pointee = random_source_.percent(policy_.records) ? random_source_.pick(records_) : scalar_type();
    Node where = address(pointee, 1);
    if (!locals_.empty() && !hoists_locals())
      if (Name& local = locals_[random_source_.below(locals_.size())];
          local.writable && program_.variables[local.ref].type == pointee) {
        where = make(Op::address, variable(local.ref));
        local.written = true;
      }
    add_local(types_.pointer_to(pointee), std::move(where));
    return;
  }
  const Name name = random_source_.pick(pointers);
  Node pointer = variable(name.ref);
  Type pointee = types_[program_.variables[name.ref].type].element;
  if (types_[pointee].kind == Kind::pointer && random_source_.percent(60)) {
    pointer = make(Op::deref, std::move(pointer));
    pointee = types_[pointee].element;
  }
  Node where = address(pointee, name.extent);
  if (random_source_.percent(40)) {
    Node test = condition(1);
    where = make(Op::conditional, std::move(test), std::move(where), address(pointee, name.extent));
  }
  emit(assign(std::move(pointer), std::move(where)));
}

} // namespace shakedown
