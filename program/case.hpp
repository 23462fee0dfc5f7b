#pragma once

#include "program/bits.hpp"
#include "program/program.hpp"

#include <functional>

namespace shakedown {

/// One small test. A run writes an input into the case's objects, calls its entry, and sums the objects up.
///
/// Inputs are bytes that reach the program at run time, so the compiler neither sees them nor spends time on them.
struct Case {
  struct Input {
    std::string image;      ///< the objects' bytes, one object after another
    std::uint32_t checksum; ///< of the image that the entry must leave
  };

  Program program;
  std::uint32_t entry = 0;              ///< a function that takes and returns nothing
  std::vector<std::uint32_t> objects{}; ///< every global with external linkage that may change
  std::string mask{}; ///< the bits of an image that hold arithmetic values; the rest start as declared
  std::vector<Input> inputs{};
  std::uint64_t steps = 0; ///< over all inputs
};

/// The size of all of an analysed program's globals.
std::uint64_t data_bytes(const Program& program);

/// Sets `objects` and `mask` from the case's analysed program. Calls `visit` on each value in an image, with its
/// object.
void expose_objects(Case& test, const std::function<void(const Leaf&, std::uint32_t)>& visit = [](auto&&...) {});

/// 32-bit FNV-1a, as the harness computes it.
std::uint32_t checksum(std::string_view image);

/// An initialiser for `type` whose arithmetic values come from `leaf`, which is given each one's type, bit offset and
/// stored width.
using LeafValue = std::function<u128(Type, std::uint64_t, unsigned)>;
Node initialiser(const Types& types, Type type, const LeafValue& leaf, std::uint64_t bit_offset = 0);

/// The case as an ordinary analysed program that runs one input and, unless it is `silent`, prints every object.
Program standalone(const Case& test, std::size_t input, bool silent = false);

} // namespace shakedown
