#include "generators/random/generation_policy.hpp"

namespace shakedown {
namespace {

using Style = GenerationPolicy::Style;

void draw_types(GenerationPolicy& policy, RandomSource& random_source, Types& types, const Features& features) {
  using namespace basic;
  const DataModel& model = types.model();
  for (int count = random_source.between(1, 4); count > 0; --count)
    policy.types.push_back(
        random_source.pick({schar, uchar, char_, short_, short_, ushort, ushort, int_, int_, int_, basic::uint,
                            basic::uint, basic::uint, long_, basic::ulong, llong, ullong}));
  if (policy.style == Style::closed || policy.style == Style::control)
    policy.types.push_back(int_);
  if (random_source.percent(8))
    policy.types.push_back(bool_);
  if (random_source.percent(7) && model.has_int128)
    policy.types.push_back(random_source.pick({int128, uint128}));
  if (random_source.percent(10) && features.bit_int) {
    const auto bits = static_cast<unsigned>(random_source.between(2, 128));
    policy.types.push_back(types.bit_int(bits, random_source.percent(50)));
  }
  if (random_source.percent(13) && !model.fast_math && !model.excess_precision)
    policy.real = random_source.pick({float_, double_});
}

} // namespace

GenerationPolicy draw_palette(RandomSource& random_source, Types& types, const Features& features,
                              std::size_t idiom_count, bool watched) {
  GenerationPolicy policy{.gnu = features.gnu,
                          .shuffles = features.shuffle_vector,
                          .conversions = features.convert_vector,
                          .watched = watched};
  policy.style =
      static_cast<Style>(random_source.weighted({34, 26, watched ? 0U : 14U, 16, features.gnu && !watched ? 10U : 0U}));
  draw_types(policy, random_source, types, features);
  for (int count = random_source.between(3, 8); count > 0; --count)
    policy.operators.push_back(
        random_source.pick({Op::add, Op::add, Op::subtract, Op::subtract, Op::multiply, Op::multiply, Op::divide,
                            Op::remainder, Op::shift_left, Op::shift_right, Op::bit_and, Op::bit_and, Op::bit_or,
                            Op::bit_xor, Op::negate, Op::complement}));
  for (int count = random_source.between(2, 6); count > 0; --count)
    policy.idioms.push_back(random_source.below(idiom_count));

  const auto sometimes = [&](unsigned chance, unsigned weight) { return random_source.percent(chance) ? weight : 0; };
  const bool flows = policy.style == Style::closed || policy.style == Style::control;
  const bool kernel = policy.style == Style::kernel;
  policy.idiom = random_source.pick({0U, 15U, 40U, flows ? 5U : 90U});
  policy.comparison = sometimes(70, flows ? 30 : 12);
  policy.conditional = sometimes(50, 10);
  policy.cast = sometimes(60, 12);
  policy.constant = random_source.pick({10U, 25U, 40U});
  policy.small_constants = random_source.percent(flows ? 70 : 25);
  policy.helpers = random_source.percent(flows ? 60 : kernel ? 15 : 30) ? random_source.between(1, 2) : 0;
  policy.call = policy.helpers > 0 ? 14 : 0;
  policy.effect = sometimes(flows ? 50 : 8, 8);
  policy.branch = flows ? 18 : sometimes(50, 10);
  policy.loop = flows ? 24 : sometimes(kernel ? 20 : 15, 6);
  policy.max_loop_depth = flows ? 3 : 2;
  policy.switch_ = sometimes(kernel ? 3 : 15, 8);
  policy.leave = sometimes(flows ? 50 : 15, 6);
  policy.jumps = flows && random_source.percent(25) ? random_source.between(1, 3) : 0;
  policy.records = sometimes(flows ? 40 : 20, 45);
  policy.copy = policy.records > 0 ? 14 : 0;
  policy.block_copy = features.gnu ? sometimes(8, 8) : 0;
  policy.pointers = sometimes(flows ? 55 : 25, 35);
  policy.volatiles = watched ? 70 : sometimes(kernel ? 3 : 15, 20);
  policy.echoes = random_source.pick({0U, 10U, 25U});
  policy.unrolled = sometimes(kernel ? 35 : 5, 60);
  policy.long_jump = features.setjmp && !watched ? sometimes(flows ? 8 : 1, 14) : 0;
  policy.global_counters = flows ? random_source.pick({0U, 50U, 90U}) : sometimes(12, 60);
  policy.length =
      kernel ? random_source.pick({8, 9, 12, 16, 16, 18, 20, 24, 32, 35, 40, 67}) : random_source.between(2, 9);
  return policy;
}

} // namespace shakedown
