#pragma once

#include "program/interpreter.hpp"

namespace shakedown {

/// An integer extended to 128 bits, the bits of a float, or a packed `Pointer`. A struct, union or vector value is a
/// pointer to a temporary object that lives until the end of its full expression.
using Value = u128;

/// A pointer knows its object, and the bounds of the array or member that it came from (C17 6.5.6p8).
struct Pointer {
  std::uint32_t slot = 0;       ///< 0 for null
  std::uint32_t generation = 0; ///< tells the objects that have used a slot apart
  std::uint32_t offset = 0, low = 0, high = 0;

  static constexpr std::uint32_t max_offset = (1U << 28) - 1, max_slot = (1U << 20) - 1,
                                 max_generation = (1U << 24) - 1;
  static constexpr std::uint32_t function_slot = 1; ///< `offset` is then the function

  Value pack() const {
    const std::uint64_t lower = std::uint64_t{offset} | std::uint64_t{low} << 28 | std::uint64_t{slot} << 56;
    const std::uint64_t upper = std::uint64_t{slot} >> 8 | std::uint64_t{high} << 12 | std::uint64_t{generation} << 40;
    return Value{upper} << 64 | lower;
  }
  static Pointer unpack(Value value) {
    const auto lower = static_cast<std::uint64_t>(value), upper = static_cast<std::uint64_t>(value >> 64);
    const auto part = [](std::uint64_t word, std::uint32_t mask) { return static_cast<std::uint32_t>(word) & mask; };
    return {part(lower >> 56 | upper << 8, max_slot), part(upper >> 40, max_generation), part(lower, max_offset),
            part(lower >> 28, max_offset), part(upper >> 12, max_offset)};
  }
};

/// Where an lvalue lies, and how it was reached.
struct LValue {
  Pointer at;
  std::uint8_t bit = 0, width = 0; ///< of a bit-field
  bool in_union = false;           ///< through a union's member, which may reinterpret what is there (C17 6.5.2.3p3)
  bool is_const = false;           ///< part of an object defined as const
  /// In allocated storage, the struct, union or pointer type that was dereferenced. In a declared union, that struct or
  /// the member that was named. Else void.
  Type through{};

  LValue advanced(std::uint64_t bytes) const {
    LValue lvalue = *this;
    lvalue.at.offset += static_cast<std::uint32_t>(bytes);
    return lvalue;
  }
};

/// These end the run by throwing a `EvaluationError`.
[[noreturn]] void undefined(const char* rule);
[[noreturn]] void unspecified(const char* rule);
[[noreturn]] void unmodelled(const std::string& what);
[[noreturn]] void exceeded(const char* limit);

} // namespace shakedown
