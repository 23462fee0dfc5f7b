#include "helpers.hpp"

#include "generators/negative.hpp"

#include <rapidcheck/gtest.h>

#include <set>

using namespace shakedown;

RC_GTEST_PROP(NegativeGenerator, TwinsDifferAndHoldNoMarks, (std::uint64_t seed, std::uint64_t number, bool c11)) {
  RandomSource random_source(seed, number);
  const Violation violation = random_violation(random_source, number, c11);
  const auto code = [](const std::string& text) { return text.substr(text.find('\n')); };
  RC_ASSERT(code(violation.valid()) != code(violation.invalid()));
  RC_ASSERT(violation.invalid().starts_with("/* C11 6."));
  const std::string both = violation.valid() + violation.invalid();
  RC_ASSERT(both.find_first_of("$`") == std::string::npos);
  for (const char* keyword : {"_Generic", "_Align", "_Static_assert", "_Thread_local"})
    RC_ASSERT(c11 || both.find(keyword) == std::string::npos);
}

TEST(NegativeGenerator, EachRuleHasItsTurnAndItsOwnTitle) {
  std::set<std::string> titles;
  for (std::uint64_t number = 0; number < count_violation_rules(); ++number) {
    RandomSource random_source(1, number);
    titles.insert(random_violation(random_source, number, true).title());
  }
  EXPECT_EQ(titles.size(), count_violation_rules());
}
