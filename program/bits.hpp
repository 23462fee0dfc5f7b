#pragma once

#include "program/types.hpp"

#include <algorithm>
#include <cstring>
#include <string>

namespace shakedown {

/// Reads `width` bits that start `offset` bits into `bytes`, as a target of that byte order stores a value.
inline u128 read_bits(const std::uint8_t* bytes, std::uint64_t offset, unsigned width, bool big_endian) {
  bytes += offset / 8;
  offset %= 8;
  if (!big_endian && offset == 0) {
    const auto read = [&](auto word) {
      std::memcpy(&word, bytes, sizeof word);
      return u128{word};
    };
    switch (width) {
    case 8: return *bytes;
    case 16: return read(std::uint16_t{});
    case 32: return read(std::uint32_t{});
    case 64: return read(std::uint64_t{});
    default: break;
    }
  }
  u128 value = 0;
  for (unsigned done = 0; done < width; offset = 0, ++bytes) {
    const unsigned take = std::min<unsigned>(8 - offset, width - done);
    const unsigned part = (*bytes >> (big_endian ? 8 - offset - take : offset)) & ((1U << take) - 1);
    value = big_endian ? value << take | part : value | u128{part} << done;
    done += take;
  }
  return value;
}

inline void write_bits(std::uint8_t* bytes, std::uint64_t offset, unsigned width, bool big_endian, u128 value) {
  bytes += offset / 8;
  offset %= 8;
  if (!big_endian && offset == 0) {
    const auto write = [&](auto word) { std::memcpy(bytes, &word, sizeof word); };
    switch (width) {
    case 8: return write(static_cast<std::uint8_t>(value));
    case 16: return write(static_cast<std::uint16_t>(value));
    case 32: return write(static_cast<std::uint32_t>(value));
    case 64: return write(static_cast<std::uint64_t>(value));
    default: break;
    }
  }
  for (unsigned done = 0; done < width; offset = 0, ++bytes) {
    const unsigned take = std::min<unsigned>(8 - offset, width - done);
    const unsigned shift = big_endian ? 8 - offset - take : offset, mask = (1U << take) - 1;
    const auto part = static_cast<unsigned>(value >> (big_endian ? width - done - take : done)) & mask;
    *bytes = static_cast<std::uint8_t>((*bytes & ~(mask << shift)) | part << shift);
    done += take;
  }
}

inline std::uint8_t* bytes_of(std::string& text) { return reinterpret_cast<std::uint8_t*>(text.data()); }
inline const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

/// An arithmetic value within an object.
struct Leaf {
  Type type;
  std::uint64_t bit_offset;
  unsigned width; ///< as stored: a `_Bool` takes its whole byte
  unsigned value_bits;
};

/// Calls `visit` on each arithmetic value in an object of `type`, in order. Of a union, it takes the first member.
template <class Visit>
void for_each_leaf(const Types& types, Type type, std::uint64_t bit_offset, const Visit& visit) {
  const TypeInfo& info = types[type];
  if (info.is_arithmetic())
    visit(Leaf{type, bit_offset, info.is_bit_int ? info.bits : static_cast<unsigned>(info.size * 8), info.bits});
  for (std::uint64_t at = 0; info.is_sequence() && at < info.count; ++at)
    for_each_leaf(types, info.element, bit_offset + at * types[info.element].size * 8, visit);
  for (const Field& field : info.fields) {
    if (!field.named)
      continue;
    const auto width = static_cast<unsigned>(field.bits);
    if (field.is_bit_field())
      visit(Leaf{field.type, bit_offset + field.bit_offset, width, width});
    else
      for_each_leaf(types, field.type, bit_offset + field.bit_offset, visit);
    if (info.is_union)
      break;
  }
}

} // namespace shakedown
