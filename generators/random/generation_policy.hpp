#pragma once

#include "generators/random_source.hpp"
#include "program/node.hpp"
#include "toolchain/compiler_config.hpp"

namespace shakedown {

/// The subset of C that one case draws on. A case that uses a few features heavily reaches combinations that one
/// using all of them never would.
struct GenerationPolicy {
  enum class Style : std::uint8_t {
    scalar,  ///< expressions and branches on opaque values
    kernel,  ///< loops over arrays, for the vectoriser
    closed,  ///< static data and one input, so that the compiler sees everything
    control, ///< short loops, jumps and pointers, on opaque values
    vector,  ///< GNU vectors
  };

  Style style = Style::scalar;
  std::vector<Type> types{};
  Type real{}; ///< a floating type, or void
  std::vector<Op> operators{};
  std::vector<std::size_t> idioms{};
  int length = 0; ///< of arrays
  int max_loop_depth = 1;
  bool small_constants = false;
  bool gnu = false, shuffles = false, conversions = false, watched = false;

  // Weights among expressions, where an operator has 40.
  unsigned idiom = 0, comparison = 0, conditional = 0, cast = 0, call = 0, effect = 0;
  // Weights among statements, where an assignment has 30.
  unsigned branch = 0, loop = 0, switch_ = 0, leave = 0, copy = 0, block_copy = 0, unrolled = 0, long_jump = 0;
  // Percentages.
  unsigned constant = 0, records = 0, pointers = 0, volatiles = 0, global_counters = 0, echoes = 0;
  int helpers = 0, jumps = 0;
};

GenerationPolicy draw_palette(RandomSource& random_source, Types& types, const Features& features,
                              std::size_t idiom_count, bool watched);

} // namespace shakedown
