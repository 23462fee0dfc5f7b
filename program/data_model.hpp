#pragma once

#include <cstdint>

namespace shakedown {

/// Everything that C leaves to the implementation and that changes a program's result. Sizes are in bytes.
/// It belongs to a config, not to a target, because flags such as -funsigned-char change it.
struct DataModel {
  std::uint16_t max_case_bytes = 4096; ///< of the objects of one case, which the harness has room for
  std::uint8_t int_size = 4;
  std::uint8_t long_size = 8;
  std::uint8_t pointer_size = 8;
  std::uint8_t max_scalar_align = 16; ///< 4 on i686, whose `long long` is aligned below its size
  std::uint8_t max_vector_align = 16;
  std::uint8_t pack = 0; ///< the cap that -fpack-struct puts on members' alignment; 0 for none
  bool char_is_signed = true;
  bool big_endian = false;
  bool unnamed_bit_fields_align = false; ///< they raise their struct's alignment, as in Arm's ABIs
  bool has_int128 = true;
  bool short_enums = false;
  bool is_gnu = true; ///< the compiler has attributes and `__builtin_` functions

  bool signed_overflow_wraps = false; ///< -fwrapv
  bool strict_aliasing = true;
  bool main_returns_zero = true;   ///< when it runs off its end; not so in C89, or when freestanding
  bool fuses_multiply_add = false; ///< a product may stay unrounded when it is added to
  bool excess_precision = false;   ///< any result may stay unrounded, as on the x87
  bool fast_math = false;          ///< no floating-point result is specified

  bool operator==(const DataModel&) const = default;
};

} // namespace shakedown
