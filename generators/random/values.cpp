#include "generators/random/values.hpp"

#include <bit>
#include <cmath>

namespace shakedown {
namespace {

u128 draw_bits(RandomSource& random_source, unsigned bits) {
  const u128 low = random_source.bytes(std::min((bits + 7) / 8, 8U));
  return bits <= 64 ? low : low | u128{random_source.bytes(8)} << 64;
}

u128 draw_real(RandomSource& random_source, const TypeInfo& type, Spread spread) {
  const int digits =
      spread <= Spread::small ? random_source.between(-8, 12) : static_cast<std::int16_t>(random_source.bytes(2));
  double value =
      std::ldexp(digits, spread == Spread::any ? random_source.between(-20, 20) : -random_source.between(0, 2));
  if (digits == 0 && random_source.percent(40))
    value = -value;
  return type.bits == 32 ? u128{std::bit_cast<std::uint32_t>(static_cast<float>(value))}
                         : std::bit_cast<std::uint64_t>(value);
}

} // namespace

u128 draw_value(RandomSource& random_source, const TypeInfo& type, Spread spread, std::span<const u128> constants) {
  if (spread == Spread::mixed)
    spread = static_cast<Spread>(random_source.weighted({3, 7, 2, 6, 7, 2}));
  if (type.kind == Kind::floating)
    return draw_real(random_source, type, spread);
  const auto nudge = [&] { return static_cast<u128>(random_source.pick({0, 0, 1, -1, -1})); };
  switch (spread) {
  case Spread::tiny: return type.wrap(random_source.below(4));
  case Spread::half:
    return type.wrap(
        TypeInfo::wrap_to(draw_bits(random_source, type.bits), std::max(type.bits / 2 - 1, 1U) % 128, type.is_signed));
  case Spread::near:
    if (!constants.empty()) {
      const u128 constant = random_source.pick(constants);
      return type.wrap(constant + nudge());
    }
    [[fallthrough]];
  case Spread::small:
    return type.wrap(static_cast<u128>(random_source.percent(type.is_signed ? 75 : 94)
                                           ? random_source.between(0, random_source.pick({9, 9, 33, 130}))
                                           : -random_source.between(1, 9)));
  case Spread::boundary: {
    const std::uint64_t bit =
        random_source.percent(55)
            ? random_source.pick({type.bits - 1, type.bits - 1, type.bits / 2, 7U, 8U, 15U, 16U, 31U})
            : random_source.below(type.bits);
    const u128 power = (u128{1} << bit) + nudge();
    return type.wrap(random_source.percent(25) ? -power : power);
  }
  default: return type.wrap(draw_bits(random_source, type.bits));
  }
}

} // namespace shakedown
