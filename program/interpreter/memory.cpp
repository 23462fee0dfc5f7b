#include "program/interpreter/memory.hpp"

#include "program/bits.hpp"

#include <bit>
#include <format>

namespace shakedown {
namespace {

constexpr std::uint64_t max_live_bytes = std::uint64_t{200} << 20;

// A byte's tag is one of these, or the class of an arithmetic type.
constexpr std::uint8_t untyped = 0, pointer_head = 1, pointer_tail = 2;

/// Types of one class may alias each other (C17 6.5p7); the character types may alias anything.
std::uint8_t alias_class(const TypeInfo& type, const Types& types) {
  if (type.is_integer() && type.bits == 8)
    return untyped;
  const auto index = static_cast<std::uint32_t>(&type - &types[basic::void_]);
  return static_cast<std::uint8_t>(3 + (index <= basic::uint128.index() ? (index + 1) / 2 : std::min(index, 250U)));
}

/// Whether one pointer type may alias another: compilers disregard qualifiers, and let `void *` stand for any.
bool pointers_alias(Type left, Type right, const Types& types) {
  const TypeInfo &a = types[left], &b = types[right];
  if (a.kind != b.kind)
    return a.kind == Kind::void_ || b.kind == Kind::void_;
  if (a.kind == Kind::pointer || a.kind == Kind::array)
    return pointers_alias(a.element, b.element, types);
  return left.plain() == right.plain();
}

/// Whether an `outer` is an `inner`, or has one somewhere within it.
bool holds_type(Type outer, Type inner, const Types& types) {
  const TypeInfo& info = types[outer];
  if (info.kind == Kind::pointer)
    return types[inner].kind == Kind::pointer && pointers_alias(outer, inner, types);
  return outer.plain() == inner.plain() || (info.is_sequence() && holds_type(info.element, inner, types)) ||
         std::ranges::any_of(info.fields, [&](const Field& field) { return holds_type(field.type, inner, types); });
}

/// Whether the place may lie in a union, and was reached without naming it.
bool is_member_by_pointer(const Object& object, const LValue& lvalue) {
  return object.retypable && object.type != basic::void_ && !lvalue.in_union && lvalue.width == 0;
}

} // namespace

std::uint32_t Memory::create(Origin origin, Type type, std::uint64_t size, std::uint32_t align, bool zeroed) {
  if (size > max_live_bytes - live_bytes_)
    exceeded("it needs more than 200 MB of objects");
  live_bytes_ += size;
  if (free_slots_.empty()) {
    if (objects_.size() > Pointer::max_slot)
      exceeded("it needs more than a million objects");
    free_slots_.push_back(static_cast<std::uint32_t>(objects_.size()));
    objects_.emplace_back();
  }
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();

  Object& object = objects_[slot];
  object.size = static_cast<std::uint32_t>(size);
  if (object.size > object.capacity || object.capacity == 0) {
    // Untouched pages of a large zeroed array cost nothing this way.
    object.capacity = std::max(object.size, 16U);
    object.storage.reset(static_cast<std::uint8_t*>(std::calloc(3, object.capacity)));
    if (!object.storage)
      throw std::bad_alloc();
  } else if (object.capacity == 16) {
    std::memset(object.bytes(), 0, 48);
  } else {
    for (std::uint8_t* plane : {object.bytes(), object.unknown(), object.tags()})
      std::memset(plane, 0, size);
  }
  if (!zeroed)
    size <= 16 ? std::memset(object.unknown(), 0xff, 16) : std::memset(object.unknown(), 0xff, size);
  const TypeInfo& element = types_[types_.innermost(type)];
  object.generation = object.first_generation;
  object.align = align;
  object.serial = next_serial_++;
  object.created = sequencing.now();
  object.cell_shift = static_cast<std::uint8_t>(element.is_scalar() ? std::countr_zero(element.size) : 0);
  object.origin = origin;
  object.is_watched = false;
  object.retypable = element.has_union || element.kind == Kind::void_;
  object.type = type;
  return slot;
}

void Memory::destroy(std::uint32_t slot) {
  Object& object = objects_[slot];
  live_bytes_ -= object.size;
  object.origin = Origin::none;
  object.first_generation = object.generation + 1;
  object.pointers.clear();
  object.stored_through.clear();
  object.stamps.clear();
  object.restrictions.clear();
  if (object.capacity > 1 << 16) {
    object.storage.reset();
    object.capacity = 0;
  }
  if (object.first_generation < Pointer::max_generation / 2)
    free_slots_.push_back(slot);
}

void Memory::destroy_all() {
  for (auto slot = static_cast<std::uint32_t>(objects_.size()); slot-- > 0;)
    if (objects_[slot].origin != Origin::none)
      destroy(slot);
  sequencing.reset();
}

Object& Memory::target(const Pointer& pointer) {
  if (pointer.slot <= Pointer::function_slot)
    undefined("a null pointer is used to reach an object (C17 6.5.3.2p4)");
  Object& object = objects_[pointer.slot];
  if (pointer.generation < object.first_generation)
    undefined("a pointer is used after its object's lifetime has ended (C17 6.2.4p2)");
  return object;
}

/// The qualifiers of the `expected` subobject at `offset`, if there is one.
std::optional<unsigned> Memory::find_subobject(Type outer, std::uint64_t offset, Type expected) const {
  const TypeInfo &have = types_[outer], &want = types_[expected];
  if (offset == 0 &&
      (outer.plain() == expected.plain() ||
       (have.kind == Kind::pointer && want.kind == Kind::pointer && pointers_alias(outer, expected, types_)) ||
       (have.is_integer() && want.is_integer() && have.bits == want.bits &&
        alias_class(have, types_) == alias_class(want, types_))))
    return outer.qualifiers();
  std::optional<unsigned> found;
  if (have.is_sequence() && types_[have.element].size > 0)
    found = find_subobject(have.element, offset % types_[have.element].size, expected);
  for (auto field = have.fields.begin(); field != have.fields.end() && !found; ++field)
    if (const std::uint64_t start = field->bit_offset / 8;
        !field->is_bit_field() && offset >= start && offset - start < types_[field->type].size)
      found = find_subobject(field->type, offset - start, expected);
  return found ? std::optional(*found | outer.qualifiers()) : std::nullopt;
}

void Memory::out_of_bounds(const Pointer& pointer) {
  if (const Object& object = target(pointer); object.origin == Origin::heap && pointer.low > 0)
    unmodelled("a member array of allocated storage that is used beyond its length, as GCC allows of a last one");
  undefined("a subscript, a pointer or an access is out of bounds (C17 6.5.6p8)");
}

LValue Memory::span(const Pointer& pointer, u128 size) {
  const Object& object = target(pointer);
  if (size > pointer.high - pointer.offset)
    out_of_bounds(pointer);
  return {.at = pointer,
          .is_const = object.origin == Origin::string || types_.innermost(object.type).has(const_qualified)};
}

bool Memory::is_misaligned(const Pointer& pointer, const TypeInfo& type) {
  return type.align > 1 && ((pointer.offset & (type.align - 1)) != 0 || target(pointer).align < type.align);
}

LValue Memory::dereference(const Pointer& pointer, Type type) {
  if (target(pointer).origin == Origin::heap && types_[type].kind == Kind::record && pointer.offset == 0 &&
      pointer.high < types_[type].size)
    unmodelled("a struct or union in less storage than its size");
  LValue lvalue = span(pointer, types_[type].size);
  const Object& object = objects_[pointer.slot];
  const Type expected = types_.innermost(type);
  const TypeInfo& info = types_[expected];
  const auto qualifiers = find_subobject(object.type, pointer.offset, expected);
  if (is_misaligned(pointer, info))
    (qualifiers ? tolerate : undefined)("a pointer is misaligned (C17 6.3.2.3p7)");
  if (object.type == basic::void_) {
    if (types_.model().strict_aliasing && (info.kind == Kind::record || info.kind == Kind::pointer))
      lvalue.through = expected.plain();
    return lvalue;
  }
  if (qualifiers) {
    if (object.retypable && types_.model().strict_aliasing && info.kind == Kind::record)
      lvalue.through = expected.plain();
    if ((*qualifiers & volatile_qualified) != 0 && !expected.has(volatile_qualified) && !object.retypable)
      undefined("a volatile object is reached through a pointer that is not volatile (C17 6.7.3p7)");
    lvalue.is_const |= (*qualifiers & const_qualified) != 0 && !object.retypable;
  } else if (info.kind == Kind::vector && find_subobject(object.type, pointer.offset, info.element)) {
    return lvalue; // GCC lets a vector alias its lanes' type
  } else if (types_.model().strict_aliasing && !(info.is_integer() && info.bits == 8)) {
    undefined("an object is accessed as another type (C17 6.5p7)");
  }
  return lvalue;
}

void Memory::watch(Object& object, const LValue& lvalue, std::uint32_t size, bool writes) {
  if (object.is_watched && counts_accesses)
    ++accesses[std::format("{} {} at {} of {}:", writes ? "write" : "read", size, lvalue.at.offset, object.size)];
  const std::uint32_t begin = lvalue.at.offset, end = begin + size;
  if (sequencing.watches(object.created) && size > 0) {
    if (object.stamps.empty())
      object.stamps.resize((object.size >> object.cell_shift) + 1);
    for (std::uint32_t cell = begin >> object.cell_shift; cell <= (end - 1) >> object.cell_shift; ++cell)
      sequencing.access(object.stamps[cell], writes);
  }
  constexpr unsigned through_it = 1, otherwise = 2, modified = 4;
  for (Object::Restriction& restriction : object.restrictions) {
    const bool based = std::ranges::binary_search(restriction.generations, lvalue.at.generation);
    for (std::uint32_t at = begin; at < end; ++at)
      if ((restriction.accesses[at] |= (based ? through_it : otherwise) | (writes ? modified : 0)) ==
          (through_it | otherwise | modified))
        undefined("a modified object is reached both through a restrict pointer and otherwise (C17 6.7.3.1p4)");
  }
}

Pointer Memory::restrict(Pointer pointer) {
  Object& object = target(pointer);
  if (object.generation == Pointer::max_generation)
    exceeded("it passes one object to too many restrict parameters");
  const std::uint32_t alias = ++object.generation;
  for (Object::Restriction& outer : object.restrictions)
    if (std::ranges::binary_search(outer.generations, pointer.generation))
      outer.generations.push_back(alias); // the greatest so far, so they stay sorted
  object.restrictions.push_back({{alias}, std::vector<std::uint8_t>(object.size)});
  pointer.generation = alias;
  return pointer;
}

void Memory::unrestrict(const Pointer& pointer) {
  if (Object& object = objects_[pointer.slot]; pointer.generation >= object.first_generation)
    object.restrictions.pop_back();
}

void Memory::require_purity(const Object& object, const LValue& lvalue, bool writes) {
  if (writes)
    undefined("a const, pure, unsequenced or reproducible function modifies an object that outlives the call");
  if (object.serial < purity.first_readable && !lvalue.is_const && object.origin != Origin::temporary &&
      !types_.innermost(object.type).has(const_qualified))
    purity.has_read_mutable = true;
}

/// A store gives allocated storage its type (C17 6.5p6), and a union its active member.
void Memory::check_effective_type(Object& object, const LValue& lvalue, std::uint64_t size, bool writes) {
  const bool is_allocated = object.type == basic::void_;
  if (lvalue.through != basic::void_ && !lvalue.in_union && lvalue.at.offset < object.stored_through.size()) {
    const Type stored = object.stored_through[lvalue.at.offset];
    const bool differs = stored != basic::void_ && !holds_type(stored, lvalue.through, types_) &&
                         !holds_type(lvalue.through, stored, types_);
    if (differs && is_allocated && !writes)
      undefined("an object is read as another type than it was stored (C17 6.5p7)");
    if (differs && !is_allocated)
      tolerate("a union's inactive member is accessed through a pointer (C17 6.5p7, DR 236)");
  }
  if (writes && (lvalue.through != basic::void_ || !object.stored_through.empty())) {
    object.stored_through.resize(object.size);
    std::fill_n(object.stored_through.begin() + lvalue.at.offset, size, lvalue.through);
  }
}

Value Memory::load_pointer(Object& object, std::uint32_t offset) {
  const unsigned size = types_.model().pointer_size;
  const std::uint8_t* tags = object.tags() + offset;
  if (tags[0] == pointer_head && std::count(tags + 1, tags + size, pointer_tail) == size - 1) {
    const Value value = object.pointers[offset / size];
    if (const Pointer pointer = Pointer::unpack(value); pointer.slot != Pointer::function_slot)
      target(pointer);
    return value;
  }
  if (read_bits(object.unknown() + offset, 0, size * 8, false) != 0)
    undefined("an indeterminate pointer is read (C17 6.3.2.1p2)");
  if (read_bits(object.bytes() + offset, 0, size * 8, false) != 0)
    unmodelled("an integer that is read as a pointer");
  return 0;
}

Value Memory::load(const LValue& lvalue, const TypeInfo& type) {
  const unsigned width = lvalue.width != 0 ? lvalue.width : static_cast<unsigned>(type.size * 8);
  Object& object = access(lvalue, (lvalue.bit + width + 7) / 8, false);
  const std::uint32_t offset = lvalue.at.offset;
  if (type.kind == Kind::pointer)
    return load_pointer(object, offset);
  const std::uint8_t tag = object.tags()[offset];
  if (const Value unknown = read_bits(object.unknown() + offset, lvalue.bit, width, big_endian_);
      unknown != 0 && TypeInfo::wrap_to(unknown, std::min(width, type.bits), false) != 0) {
    if (tag == pointer_head || tag == pointer_tail)
      unmodelled("an address that is read as an integer");
    if (&type == &types_[basic::uchar] && types_[types_.innermost(object.type)].size > 1 &&
        lvalue.at.high - lvalue.at.low == object.size)
      unmodelled("a read of padding, or of another indeterminate byte of an object's representation");
    if (lvalue.in_union)
      unspecified("a union is read beyond the member last stored (C17 6.2.6.1p7)");
    undefined("an uninitialised or otherwise indeterminate value is read (C17 6.3.2.1p2)");
  }
  if (object.retypable && !lvalue.in_union && tag > pointer_tail && lvalue.width == 0 && types_.model().strict_aliasing)
    if (const std::uint8_t expected = alias_class(type, types_); expected != untyped && expected != tag)
      (object.origin == Origin::heap ? undefined
                                     : tolerate)("an object is read as another type than it was stored (C17 6.5p7)");
  if (tag == untyped && is_member_by_pointer(object, lvalue))
    std::memset(object.tags() + offset, alias_class(type, types_), type.size);
  const Value value = read_bits(object.bytes() + offset, lvalue.bit, width, big_endian_);
  if (type.bits == 1 && !type.is_bit_int && value > 1)
    undefined("a _Bool holds neither 0 nor 1 (C17 6.2.6.1p5)");
  return type.is_integer() ? TypeInfo::wrap_to(value, std::min(width, type.bits), type.is_signed) : value;
}

void Memory::keep_pointer(Object& object, std::uint32_t offset, Value pointer) {
  const unsigned size = types_.model().pointer_size;
  object.pointers.resize(std::max<std::size_t>(object.pointers.size(), offset / size + 1));
  object.pointers[offset / size] = pointer;
  std::memset(object.unknown() + offset, 0xff, size);
  std::memset(object.tags() + offset, pointer_tail, size);
  object.tags()[offset] = pointer_head;
}

void Memory::store(const LValue& lvalue, const TypeInfo& type, Value value) {
  const unsigned width = lvalue.width != 0 ? lvalue.width : static_cast<unsigned>(type.size * 8);
  const unsigned size = (lvalue.bit + width + 7) / 8;
  Object& object = access(lvalue, size, true);
  const std::uint32_t offset = lvalue.at.offset;
  if (type.kind == Kind::pointer && value != 0)
    return keep_pointer(object, offset, value);
  if (is_member_by_pointer(object, lvalue) && types_.model().strict_aliasing && alias_class(type, types_) != untyped &&
      std::any_of(object.tags() + offset, object.tags() + offset + size,
                  [&](std::uint8_t tag) { return tag > pointer_tail && tag != alias_class(type, types_); }))
    tolerate("a union changes its member through a pointer (C17 6.5p7, DR 236)");
  const Value padding = type.is_bit_int && type.bits < width ? ~Value{0} << type.bits : 0;
  write_bits(object.bytes() + offset, lvalue.bit, width, big_endian_, value);
  write_bits(object.unknown() + offset, lvalue.bit, width, big_endian_, padding);
  if (object.retypable || !object.pointers.empty())
    std::memset(object.tags() + offset, lvalue.width == 0 && type.is_arithmetic() ? alias_class(type, types_) : untyped,
                size);
}

void Memory::copy(const LValue& to, const LValue& from, std::uint64_t size) {
  const Object& source = access(from, size, false);
  Object& object = access(to, size, true);
  const unsigned pointer_size = types_.model().pointer_size;
  std::vector<std::pair<std::uint32_t, Value>> pointers;
  if (!source.pointers.empty())
    for (std::uint32_t at = 0; at + pointer_size <= size; ++at)
      if (const std::uint8_t* tags = source.tags() + from.at.offset + at;
          tags[0] == pointer_head && std::count(tags + 1, tags + pointer_size, pointer_tail) == pointer_size - 1)
        pointers.emplace_back(to.at.offset + at, source.pointers[(from.at.offset + at) / pointer_size]);
  std::memmove(object.bytes() + to.at.offset, source.bytes() + from.at.offset, size);
  std::memmove(object.unknown() + to.at.offset, source.unknown() + from.at.offset, size);
  std::memset(object.tags() + to.at.offset, untyped, size);
  for (const auto& [offset, pointer] : pointers)
    keep_pointer(object, offset, pointer);
}

void Memory::fill(const LValue& lvalue, std::uint64_t size, std::uint8_t byte) {
  const Object& object = access(lvalue, size, true);
  std::memset(object.bytes() + lvalue.at.offset, byte, size);
  std::memset(object.unknown() + lvalue.at.offset, 0, size);
  std::memset(object.tags() + lvalue.at.offset, untyped, size);
}

void Memory::forget(const LValue& lvalue, std::uint64_t size) {
  const Object& object = objects_[lvalue.at.slot];
  std::memset(object.unknown() + lvalue.at.offset, 0xff, size);
  std::memset(object.tags() + lvalue.at.offset, untyped, size);
}

/// Sets the bits of `mask` that some member's value occupies.
void Memory::mark_values(Type type, std::uint64_t offset, std::uint8_t* mask) const {
  const TypeInfo& info = types_[type];
  if (!info.has_padding) {
    std::memset(mask + offset, 0xff, info.size);
    return;
  }
  for (std::uint64_t at = 0; at < info.count; ++at)
    mark_values(info.element, offset + at * types_[info.element].size, mask);
  for (const Field& field : info.fields)
    if (!field.is_bit_field())
      mark_values(field.type, offset + field.bit_offset / 8, mask);
    else if (field.named)
      write_bits(mask + offset, field.bit_offset, static_cast<unsigned>(field.bits), big_endian_, ~Value{0});
}

void Memory::forget_padding(const LValue& lvalue, Type type) {
  if (!types_[type].has_padding)
    return;
  std::vector<std::uint8_t> mask(types_[type].size);
  mark_values(type, 0, mask.data());
  std::uint8_t* unknown = objects_[lvalue.at.slot].unknown() + lvalue.at.offset;
  for (std::size_t at = 0; at < mask.size(); ++at)
    unknown[at] |= static_cast<std::uint8_t>(~mask[at]);
}

} // namespace shakedown
