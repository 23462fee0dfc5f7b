#include "helpers.hpp"

#include "generators/mutate.hpp"
#include "generators/random.hpp"
#include "program/printer.hpp"

#include <rapidcheck/gtest.h>

using namespace shakedown;

RC_GTEST_PROP(Mutation, AMutantIsDefinedAndMeansTheSameToClang, (std::uint64_t seed)) {
  const DataModel model = generation_model({});
  const Features features{true, true, false, false, true};
  RandomSource random_source(seed, 0);
  const Program original = standalone(random_case(random_source, model, features), 0, true);
  const std::optional<Case> test =
      mutated_case(random_source, original, standalone(random_case(random_source, model, features), 0), features);
  if (!test)
    RC_DISCARD("nothing defined came of it");
  const Program program = standalone(test.value(), 0);
  const Execution direct = execute(program), imported = execute(parse(print(program).text, model));
  RC_ASSERT(!direct.evaluation_error && !imported.evaluation_error);
  RC_ASSERT(direct.output == imported.output);
}
