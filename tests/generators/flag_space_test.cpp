#include "generators/flag_space.hpp"

#include <gtest/gtest.h>

#include <set>

using namespace shakedown;

TEST(FlagSpace, PairsCoverEveryAllowedPairInFarFewerRowsThanTheProduct) {
  std::vector<FlagSpace::Axis> axes;
  for (const std::string name : {"a", "b", "c", "d", "e", "f"})
    axes.push_back({{{name + "1"}, {name + "2"}, {name + "3"}}});
  FlagSpace space(axes, {{"a1", "b1"}});
  space.plan(2, 7);
  std::set<std::pair<std::string, std::string>> pairs;
  for (std::size_t number = 0; number < space.period(); ++number)
    for (const std::string& first : space.row(number))
      for (const std::string& second : space.row(number))
        if (first < second)
          pairs.emplace(first, second);
  EXPECT_EQ(pairs.size(), 15U * 9 - 1);
  EXPECT_FALSE(pairs.contains({"a1", "b1"}));
  EXPECT_LT(space.period(), 40U);
}

TEST(FlagSpace, BuiltInSpacesDrawOnlyValidFlagsThatKeepSemantics) {
  ProcessRunner process_runner;
  for (const char* compiler : {"gcc", "gcc-12", "clang-" SHAKEDOWN_CLANG_RELEASE}) {
    const CompilerConfig config =
        probe_config(process_runner, std::make_shared<const Target>(load_target("host")), {compiler, "-O2"});
    FlagSpace space =
        load_flag_space(process_runner, config, "", [](const std::vector<std::string>& /*flags*/) { return true; });
    space.plan(0, 1);
    std::set<Arguments> groups;
    for (std::uint64_t number = 0; number < 1000; ++number)
      groups.insert_range(flag_groups(space.row(number)));
    EXPECT_GT(groups.size(), 30U);
    for (const Arguments& group : groups) {
      EXPECT_TRUE(has_property(group, FlagProperty::keeps_semantics)) << join_words(group);
      EXPECT_FALSE(group[0].starts_with("-fno-no-"));
    }
  }
}
