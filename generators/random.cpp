#include "generators/random.hpp"

#include "generators/random/builder.hpp"

namespace shakedown {

Case random_case(RandomSource& random_source, const DataModel& model, const Features& features, bool watched) {
  for (;;)
    if (auto test =
            finish(Builder(random_source, CaseSkeleton{Program(model)}, features, watched).build(), random_source))
      return std::move(*test);
}

DataModel generation_model(DataModel model) {
  model.signed_overflow_wraps = false;
  model.strict_aliasing = true;
  model.short_enums = false;
  model.fuses_multiply_add = true;
  return model;
}

} // namespace shakedown
