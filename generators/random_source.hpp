#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>
#include <string>

namespace shakedown {

/// Enough for the code of a case. Its inputs are drawn afresh.
constexpr std::size_t max_tape_bytes = 1024;

/// The one source of a generator's randomness: a stream of bytes, taken from a tape and then from a seeded sequence.
/// A choice takes as few bytes as it can, so that a mutator which edits the tape makes local changes.
///
/// Results must not depend on the compiler that built us: never make two choices in the arguments of one call.
class RandomSource {
public:
  RandomSource(std::uint64_t seed, std::uint64_t index, std::string_view tape = {})
      : tape_(tape), state_(mix(mix(seed) + index)) {}

  std::uint64_t bytes(unsigned count) {
    const std::uint64_t value = draw(count);
    while (count > 0 && recording_.size() < max_tape_bytes)
      recording_ += static_cast<char>(value >> (8 * --count));
    return value;
  }
  /// A tape that repeats the first choices that were made.
  const std::string& recording() const { return recording_; }

  std::uint64_t below(std::uint64_t limit) { return bytes(limit <= 32 ? 1 : limit <= 4096 ? 2 : 8) % limit; }
  int between(int low, int high) { return low + static_cast<int>(below(static_cast<std::uint64_t>(high - low) + 1)); }
  bool percent(unsigned chance) { return bytes(1) * 100 < std::uint64_t{chance} * 256; }

  template <class Range>
  auto pick(const Range& range) {
    return *std::next(std::begin(range), static_cast<std::ptrdiff_t>(below(std::size(range))));
  }
  template <class T>
  T pick(std::initializer_list<T> options) {
    return pick<std::initializer_list<T>>(options);
  }

  /// An index into `weights`, each as likely as its weight.
  std::size_t weighted(std::initializer_list<unsigned> weights) {
    unsigned total = 0;
    for (const unsigned weight : weights)
      total += weight;
    std::size_t index = 0;
    for (std::uint64_t left = below(total); left >= std::data(weights)[index]; ++index)
      left -= std::data(weights)[index];
    return index;
  }

private:
  std::uint64_t draw(unsigned count) {
    std::uint64_t value = 0;
    for (; count > 0 && !tape_.empty(); --count, tape_.remove_prefix(1))
      value = value << 8 | static_cast<std::uint8_t>(tape_.front());
    if (count == 0)
      return value;
    const std::uint64_t drawn = mix(state_ += 0x9e3779b97f4a7c15);
    return count == 8 ? drawn : value << (8 * count) | drawn >> (64 - 8 * count);
  }

  /// SplitMix64's finaliser.
  static std::uint64_t mix(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
  }

  std::string_view tape_;
  std::string recording_;
  std::uint64_t state_;
};

} // namespace shakedown
