#include "generators/mutate.hpp"

#include "generators/mutate/seed.hpp"
#include "generators/random/builder.hpp"

namespace shakedown {

std::optional<Case> mutated_case(RandomSource& random_source, const Program& seed, const Program& donor,
                                 const Features& features) {
  std::optional<CaseSkeleton> skeleton = sketch_of(seed, random_source, features);
  if (!skeleton)
    return std::nullopt;
  std::optional<Case> test = finish(
      Builder(random_source, std::move(*skeleton), features).mutate(seed.functions.size(), donor), random_source);
  // Repairs may have left next to nothing to run.
  return test && test->steps >= 20 * test->inputs.size() ? test : std::nullopt;
}

} // namespace shakedown
