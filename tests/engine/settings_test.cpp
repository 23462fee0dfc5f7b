#include "helpers.hpp"

#include "engine/settings.hpp"

using namespace shakedown;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Settings, AMatrixIsTheProductOfItsLists) {
  const Settings settings =
      parse_campaign("\xef\xbb\xbftime = '1H 30m'\r\ntargets = 'armv7'\r\n[[matrix]]\r\ncompilers = ['a', 'b']\r\n"
                     "flags = ['-O1', '-O2']\r\nlink_flags = ['-s']\r\n",
                     "c.toml");
  EXPECT_EQ(settings.time, 5400);
  ASSERT_EQ(settings.matrix.size(), 1U);
  EXPECT_THAT(settings.matrix[0].targets, ElementsAre("armv7"));
  EXPECT_THAT(settings.matrix[0].configs, ElementsAre("a -O1 -s", "a -O2 -s", "b -O1 -s", "b -O2 -s"));
}

TEST(Settings, AMistakeNamesItsLine) {
  const auto error = [](const char* text) { return error_of([&] { parse_campaign(text, "c.toml"); }); };
  EXPECT_EQ(error("seed = 1\n\ncompiler = 'gcc'"), "c.toml:3: unknown key 'compiler'; did you mean 'compilers'?");
  EXPECT_THAT(error("\ntime = '8 weeks'"), HasSubstr("c.toml:2: '8 weeks' is not a duration"));
  EXPECT_THAT(error("cases = -1"), HasSubstr("c.toml:1: 'cases' must not be negative"));
  EXPECT_THAT(error("flags = ['-O2']"), HasSubstr("needs 'compilers'"));
  EXPECT_THAT(error("a = [\n"), HasSubstr("c.toml:"));
}
