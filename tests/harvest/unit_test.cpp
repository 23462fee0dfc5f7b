#include "harvest/boundaries.hpp"
#include "harvest/literals.hpp"
#include "helpers.hpp"

namespace shakedown::harvest {
namespace {

using testing::ElementsAre;

std::vector<std::string> root_names(const Unit& unit, const Definition& function) {
  std::vector<std::string> names;
  for (const unsigned root : function.roots)
    names.push_back(name_of(unit, unit.roots[root]));
  return names;
}

TEST(HarvestUnit, DependenciesPassUpToCallers) {
  const Unit unit = read_unit(R"(
    int limit, unused; static int fixed = 3; const int table[2] = {1, 2};
    int sd_double_sense(void);
    static int inner(void) { return limit + fixed + table[1] + *(volatile short *)0x40001000; }
    int outer(void) { return inner() ? sd_double_sense() : 0; }
    int other(void) { return unused; })",
                              {}, {});
  const Definition& outer = unit.definitions.at(1);
  EXPECT_THAT(root_names(unit, outer), ElementsAre("limit", "short at 0x40001000"));
  ASSERT_EQ(outer.doubles.size(), 1U);
  EXPECT_EQ(unit.doubles[*outer.doubles.begin()].name, "sense");
}

TEST(HarvestUnit, OnlyPureCallsStayReal) {
  const std::string text = R"(
    int unlink(const char *), abs(int), atoi(const char *), own(void);
    int f(const char *s) { return unlink(s) + abs(atoi(s)) + own(); })";
  EXPECT_THAT(read_unit(text, {}, {}).unmasked, ElementsAre("own", "unlink"));
  EXPECT_THAT(read_unit(text, {}, {.masked = {"atoi"}, .real = {"own"}}).unmasked, ElementsAre("atoi", "unlink"));
}

TEST(HarvestUnit, ConstantConditionsAreNoBranches) {
  const Unit unit =
      read_unit("int f(int a, int b) { if (0) { if (a) b++; } do b--; while (0); return !(a && b); }", {}, {});
  std::vector<std::string> outcomes;
  for (const Branch& branch : unit.branches)
    outcomes.push_back(branch.outcome);
  EXPECT_THAT(outcomes, ElementsAre("a is true", "a is false", "b is true", "b is false"));
}

TEST(HarvestUnit, ALengthBelongsToTheBufferThatItNames) {
  const Unit unit = read_unit(
      "void f(char *src, int srcLen, const char *version, int stream_size, const char *name, void *p, int n) {}", {},
      {});
  std::vector<sd_role> roles;
  for (const Parameter& parameter : unit.definitions.at(0).parameters)
    roles.push_back(parameter.role);
  EXPECT_THAT(roles, ElementsAre(sd_buffer, sd_length, sd_plain, sd_plain, sd_string, sd_buffer, sd_length));
}

TEST(HarvestUnit, BoundaryValuesMeetInPairs) {
  const Unit unit = read_unit("void f(int a, short b, long c) {}", {}, {});
  std::set<std::pair<sd_u64, sd_u64>> pairs;
  const std::vector<Slots> inputs = boundary_inputs(unit, unit.definitions.at(0), 2, 1);
  for (const Slots& slots : inputs)
    if (slots.contains(slot_of_parameter(0)) && slots.contains(slot_of_parameter(2)))
      pairs.emplace(slots.at(slot_of_parameter(0)), slots.at(slot_of_parameter(2)));
  EXPECT_EQ(pairs.size(), 100U);
  EXPECT_TRUE(pairs.contains({0x7fffffff, sd_u64{1} << 63}));
  EXPECT_LT(inputs.size(), 300U);
}

TEST(HarvestLiterals, TextStaysText) {
  EXPECT_EQ(string_literal(std::string("a\"\\?\?/\n\0001", 9)), R"("a\"\\?\?/\n\0001")");
}

TEST(HarvestLiterals, NeighboursAreGathered) {
  const TypeDescriptor shape{.kind = sd_integer, .is_signed = true, .size = 4};
  std::vector<Element> elements{{"s.n", &shape, ~sd_u64{0}}};
  for (unsigned at = 0; at < 12; ++at)
    elements.push_back({"s.a[" + std::to_string(at) + "].x", &shape, at < 3 ? at + 1 : 0});
  EXPECT_THAT(statements_for(elements, Use::check),
              ElementsAre("SD_CHECK_EQUAL(s.n, -1);", "SD_CHECK_EACH(s.a[sd_i].x, 0, 1, 2, 3);",
                          "SD_FOR(3, 11) SD_CHECK_EQUAL(s.a[sd_i].x, 0);"));
  EXPECT_THAT(statements_for(elements, Use::set_unless_zero),
              ElementsAre("s.n = -1;", "SD_SET_EACH(s.a[sd_i].x, 0, 1, 2, 3);"));
}

} // namespace
} // namespace shakedown::harvest
