#include "program/bits.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

using namespace shakedown;

RC_GTEST_PROP(Bits, AWriteIsReadBackAndTouchesNothingElse, (std::uint64_t high, std::uint64_t low, bool big_endian)) {
  const unsigned width = *rc::gen::resize(100, rc::gen::inRange(1U, 129U)),
                 offset = *rc::gen::resize(100, rc::gen::inRange(1U, 65U));
  const u128 value = TypeInfo::wrap_to(u128{high} << 64 | low, width, false);
  std::array<std::uint8_t, 32> bytes{};
  bytes.fill(0xff);
  write_bits(bytes.data(), offset, width, big_endian, value);
  RC_ASSERT(static_cast<bool>(read_bits(bytes.data(), offset, width, big_endian) == value));
  RC_ASSERT(static_cast<bool>(read_bits(bytes.data(), offset - 1, 1, big_endian) == 1));
  RC_ASSERT(static_cast<bool>(read_bits(bytes.data(), offset + width, 8, big_endian) == 0xff));
}
