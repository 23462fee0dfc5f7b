// Sizes, alignments and member offsets, by the System V rules that GCC and Clang share.
//
// A bit-field goes at the next free bit, unless it would then straddle an aligned unit of its declared type; packing
// lifts that rule. Offsets count bits in allocation order, which is from the most significant bit of each byte on a
// big-endian target, so the layout itself does not depend on byte order.

#include "program/types.hpp"

#include <algorithm>
#include <bit>

namespace shakedown {
namespace {

std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit * unit; }

void place_fields(TypeInfo& record, const Types& types) {
  const std::uint32_t pack = record.pack != 0 ? record.pack : types.model().pack;
  std::uint64_t next_bit = 0, end_bit = 0, value_bits = 0;
  record.align = std::max(record.aligned, 1U);
  record.has_union = record.is_union;
  record.has_padding = false;
  for (Field& field : record.fields) {
    const TypeInfo& type = types[field.type];
    const bool packed = record.packed || field.packed;
    const std::uint64_t unit = std::uint64_t{type.align} * 8;
    const std::uint64_t width = field.is_bit_field() ? static_cast<std::uint64_t>(field.bits) : type.size * 8;
    std::uint32_t align = std::max(packed ? 1 : type.align, field.aligned);
    if (pack != 0)
      align = std::min(align, pack);

    if (field.bits == 0)
      align = type.align;
    if (field.bits <= 0 || field.aligned != 0)
      next_bit = round_up(next_bit, std::uint64_t{align} * 8);
    else if (!packed && pack == 0 && next_bit % unit + width > type.size * 8)
      next_bit = round_up(next_bit, unit);
    field.bit_offset = next_bit;
    end_bit = std::max(end_bit, next_bit + width);
    next_bit = record.is_union ? 0 : next_bit + width;

    if (field.named || types.model().unnamed_bit_fields_align)
      record.align = std::max(record.align, align);
    if (field.named)
      value_bits = record.is_union ? std::max(value_bits, width) : value_bits + width;
    record.has_union |= type.has_union;
    record.has_padding |= type.has_padding;
  }
  record.size = round_up(round_up(end_bit, 8) / 8, record.align);
  record.has_padding |= value_bits != record.size * 8;
}

} // namespace

void Types::measure(TypeInfo& info) const {
  switch (info.kind) {
  case Kind::void_:
  case Kind::function: break;
  case Kind::integer:
  case Kind::floating:
  case Kind::pointer:
    info.size = info.kind == Kind::pointer ? model_.pointer_size : std::bit_ceil((info.bits + 7) / 8);
    info.align = static_cast<std::uint32_t>(std::min<std::uint64_t>(info.size, model_.max_scalar_align));
    break;
  case Kind::array:
  case Kind::vector: {
    const TypeInfo& element = (*this)[info.element];
    info.size = element.size * info.count;
    info.align = info.kind == Kind::array
                     ? element.align
                     : static_cast<std::uint32_t>(std::min<std::uint64_t>(info.size, model_.max_vector_align));
    info.has_union = element.has_union;
    info.has_padding = element.has_padding;
    break;
  }
  case Kind::record: place_fields(info, *this); break;
  }
}

void Types::lay_out(std::uint32_t index, std::vector<bool>& done) {
  if (done[index])
    return;
  done[index] = true;
  TypeInfo& info = table_[index];
  if (info.kind == Kind::array)
    lay_out(info.element.index(), done);
  else if (info.kind == Kind::record)
    for (const Field& field : info.fields)
      lay_out(field.type.index(), done);
  measure(info);
}

void Types::lay_out() {
  std::vector<bool> done(table_.size());
  for (std::uint32_t index = basic::count; index < count(); ++index)
    lay_out(index, done);
}

} // namespace shakedown
