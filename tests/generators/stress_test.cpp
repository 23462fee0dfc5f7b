#include "helpers.hpp"

#include "strategies/stress/scaling_test.hpp"

#include <rapidcheck/gtest.h>

using namespace shakedown;

RC_GTEST_PROP(StressGenerator, EveryProgramIsDefinedAndRight, (std::uint64_t seed)) {
  RandomSource random_source(seed, 0);
  const Growth growth = random_growth(random_source, random_source.bytes(2));
  RC_PRE(growth.axis->program.find("va_list") == std::string::npos); // the interpreter has none
  const std::string text = growth.text(1 + random_source.below(100));
  const Execution execution = execute(parse(text));
  RC_LOG() << text;
  RC_ASSERT(!execution.evaluation_error);
  RC_ASSERT(execution.exit_status == 0);
}

RC_GTEST_PROP(StressGenerator, RepeatsEachNumberOnceAndInOrder, (std::uint64_t seed)) {
  const Axis counting{"", "#define NEXT(i) x = x * 3 + i;\nT f(T x) { EACH(NEXT) return x; }\n", "s = s * 3 + i"};
  RC_ASSERT(execute(parse(Growth{&counting, "unsigned"}.text(1 + RandomSource(seed, 0).below(700)))).exit_status == 0);
}

TEST(StressLadder, OnlyACleanRefusalBeyondTheStandardIsFair) {
  ProcessRunner process_runner;
  Checker checker(process_runner);
  const Axis axis{.minimum = 63};
  const ScalingTest scaling_test(checker, {&axis, "unsigned"}, {});
  const Outcome refusal{.verdict = Verdict::rejects_valid, .errors = "t.c:1: error: nested too deeply"};
  EXPECT_TRUE(scaling_test.is_fault(refusal, 63));
  EXPECT_FALSE(scaling_test.is_fault(refusal, 64));
  EXPECT_TRUE(scaling_test.is_fault({.verdict = Verdict::rejects_valid, .errors = "t.s: Assembler messages:"}, 5000));
  EXPECT_TRUE(scaling_test.is_fault({Verdict::compiler_crash}, 5000));
  EXPECT_FALSE(
      scaling_test.is_fault({.verdict = Verdict::link_failure, .errors = "relocation truncated to fit"}, 5000));
  EXPECT_TRUE(scaling_test.is_fault({.verdict = Verdict::link_failure, .errors = "undefined reference"}, 5000));

  EXPECT_TRUE(scaling_test.is_steep({{0.1, 1.6}}, steep_ratio));
  EXPECT_FALSE(scaling_test.is_steep({{0.3, 2.4}}, steep_ratio)) << "linear, on a machine that became twice as slow";
  EXPECT_FALSE(scaling_test.is_steep({{0.01, 0.2}}, steep_ratio)) << "too short to tell";
}

TEST(StressLadder, AStoredRungIsTheSameRung) {
  const ScalingFailure scaling_failure{{&stress_axes().back(), "unsigned long long"}, 4096, true};
  EXPECT_EQ(ScalingFailure::load(scaling_failure.stored()).value().stored(), scaling_failure.stored());
  EXPECT_FALSE(ScalingFailure::load("no such axis\nunsigned\n1 0\n"));
}
