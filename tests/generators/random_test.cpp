#include "helpers.hpp"

#include "generators/random.hpp"
#include "oracles/batch.hpp"
#include "program/printer.hpp"

#include <rapidcheck/gtest.h>

using namespace shakedown;

namespace {

Case generate(RandomSource random_source, const DataModel& model = generation_model({})) {
  return random_case(random_source, model, {true, true, true, true, true});
}

std::string fingerprint(const Case& test) {
  const PackedCase packed = pack(test, 0);
  return self_checking_files(std::array{&packed})[0].text;
}

} // namespace

// Clang's parser is an outside judge of the printer and of the typing rules.
RC_GTEST_PROP(RandomGenerator, ACaseMeansTheSameAfterPrintingAndImporting, (std::uint64_t seed)) {
  const Case test = generate({seed, 0});
  const Program program = standalone(test, test.inputs.size() - 1);
  const Execution direct = execute(program), imported = execute(parse(print(program).text, program.types.model()));
  RC_ASSERT(!direct.evaluation_error && !imported.evaluation_error);
  RC_ASSERT(!direct.output.empty());
  RC_ASSERT(direct.output == imported.output);
}

RC_GTEST_PROP(RandomGenerator, AnyTapeGivesOneDefinedCase, (const std::string& tape)) {
  const Case test = generate({1, 2, tape});
  RC_ASSERT(fingerprint(test) == fingerprint(generate({1, 2, tape})));
  RC_ASSERT(!execute(standalone(test, 0)).evaluation_error);
}

TEST(RandomGenerator, ARecordingRepeatsTheCodeUnderAnotherSeed) {
  RandomSource original(1, 2);
  const Case test = random_case(original, generation_model({}), {true, true, true, true, true});
  const auto start = [](const Case& some) { return print(some.program).text.substr(0, 150); };
  EXPECT_EQ(start(generate({5, 6, original.recording()})), start(test));
  EXPECT_NE(start(generate({5, 6})), start(test));
}

// A change to the generator changes this on purpose. A change of machine or of C++ compiler must not.
TEST(RandomGenerator, ASeedGivesTheSameCasesEverywhere) {
  std::uint64_t hash = 0;
  for (std::uint64_t number = 0; number < 500; ++number) {
    const PackedCase packed = pack(generate({1, number}), number);
    hash = hash_bytes(packed.source + packed.inputs.back(), hash);
  }
  EXPECT_EQ(hash, 17734870415170649137U);
}

TEST(RandomGenerator, ServesSixteenBitAndBigEndianTargets) {
  const DataModel model =
      generation_model({.int_size = 2, .long_size = 4, .pointer_size = 2, .big_endian = true, .has_int128 = false});
  for (std::uint64_t number = 0; number < 200; ++number)
    EXPECT_FALSE(execute(standalone(generate({3, number}, model), 0)).evaluation_error) << number;
}
