#include "program/types.hpp"

#include <algorithm>
#include <array>

namespace shakedown {
namespace {

/// Orders integer types as C17 6.3.1.1p1 does; a `_BitInt` ranks below a standard type of its width.
unsigned rank(Type type, const TypeInfo& info) {
  return info.bits * 16 + (info.is_bit_int ? 0 : (type.index() + 1) / 2);
}

} // namespace

Types::Types(const DataModel& model) : model_(model) {
  table_.reserve(48);
  append({.kind = Kind::void_, .complete = false});
  append({.kind = Kind::integer, .bits = 1});
  append({.kind = Kind::integer, .is_signed = model.char_is_signed, .bits = 8});
  for (const unsigned size : std::array<unsigned, 6>{1, 2, model.int_size, model.long_size, 8, 16})
    for (const bool is_signed : {true, false})
      append({.kind = Kind::integer, .is_signed = is_signed, .bits = size * 8});
  append({.kind = Kind::floating, .is_signed = true, .bits = 32});
  append({.kind = Kind::floating, .is_signed = true, .bits = 64});
}

Type Types::append(TypeInfo info) {
  measure(info);
  table_.push_back(std::move(info));
  return Type(count() - 1);
}

Type Types::intern(TypeInfo info) {
  const std::uint64_t detail = info.is_bit_int ? info.bits * 2 + (info.is_signed ? 1 : 0) : info.count;
  const std::uint64_t element = std::uint64_t{info.element.index()} << 3 | info.element.qualifiers();
  const auto [entry, added] =
      interned_.try_emplace(detail << 28 | element << 3 | static_cast<unsigned>(info.kind), count());
  return added ? append(std::move(info)) : Type(entry->second);
}

Type Types::pointer_to(Type pointee) { return intern({.kind = Kind::pointer, .element = pointee}); }

Type Types::array_of(Type element, std::uint64_t length) {
  return intern({.kind = Kind::array, .complete = length > 0, .element = element, .count = length});
}

Type Types::vector_of(Type lane, std::uint64_t lanes) {
  return intern({.kind = Kind::vector, .element = lane.plain(), .count = lanes});
}

Type Types::bit_int(unsigned bits, bool is_signed) {
  return intern({.kind = Kind::integer, .is_signed = is_signed, .is_bit_int = true, .bits = bits});
}

Type Types::function(Type result, const std::vector<Type>& parameters, bool variadic) {
  TypeInfo info{.kind = Kind::function, .variadic = variadic, .complete = false, .element = result.plain()};
  for (const Type parameter : parameters)
    info.fields.push_back({.type = parameter.plain()});
  const auto known = std::ranges::find_if(table_, [&](const TypeInfo& other) {
    return other.kind == Kind::function && other.element == info.element && other.variadic == variadic &&
           std::ranges::equal(other.fields, info.fields, {}, &Field::type, &Field::type);
  });
  return known == table_.end() ? append(std::move(info)) : Type(static_cast<std::uint32_t>(known - table_.begin()));
}

Type Types::add_record(TypeInfo record) {
  record.kind = Kind::record;
  return append(std::move(record));
}

Type Types::qualified(Type type, unsigned qualifiers) {
  if (qualifiers == 0 || (*this)[type].kind != Kind::array)
    return type.with(qualifiers);
  const std::uint64_t length = (*this)[type].count;
  return array_of(qualified((*this)[type].element, qualifiers), length);
}

Type Types::innermost(Type type) const {
  while ((*this)[type].kind == Kind::array)
    type = (*this)[type].element;
  return type;
}

Type Types::integer_of_size(std::uint64_t size, bool is_signed) const {
  if (size == model_.int_size)
    return is_signed ? basic::int_ : basic::uint;
  std::uint32_t index = basic::schar.index();
  while (index < basic::int128.index() && table_[index].size < size)
    index += 2;
  return Type(index + (is_signed ? 0 : 1));
}

Type Types::with_sign(Type integer, bool is_signed) {
  if ((*this)[integer].is_bit_int)
    return bit_int(std::max((*this)[integer].bits, 2U), is_signed);
  const std::uint32_t index = std::max(integer.index(), basic::schar.index());
  return Type((index - 1) / 2 * 2 + (is_signed ? 1 : 2));
}

Type Types::promoted(Type type) const {
  const TypeInfo& info = (*this)[type];
  if (!info.is_integer() || type.index() >= basic::int_.index())
    return type.plain();
  return info.is_signed || info.size < model_.int_size ? basic::int_ : basic::uint;
}

Type Types::common(Type left, Type right) {
  if (left == right)
    return left;
  for (const Type floating : {basic::double_, basic::float_})
    if (left == floating || right == floating)
      return floating;
  if (rank(left, (*this)[left]) < rank(right, (*this)[right]))
    std::swap(left, right);
  const TypeInfo& higher = (*this)[left];
  const TypeInfo& lower = (*this)[right];
  return higher.is_signed && !lower.is_signed && higher.bits == lower.bits ? with_sign(left, false) : left;
}

} // namespace shakedown
