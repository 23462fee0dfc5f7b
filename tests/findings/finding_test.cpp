#include "helpers.hpp"

#include "farm/wire.hpp"
#include "findings/finding_json.hpp"

using namespace shakedown;

namespace {

Finding make_test_finding(std::vector<std::string> shape, const std::string& source) {
  return {.id = "1",
          .target = "host",
          .files = {{"repro.c", source}},
          .family = "gcc",
          .cause = "tree-phiopt",
          .shape = std::move(shape),
          .affected = {"gcc-12"},
          .clean = {"gcc-11"},
          .sources = {"repro.c"}};
}

bool match_shapes(const std::vector<std::string>& left, const std::vector<std::string>& right) {
  return same_fault(make_test_finding(left, "left"), make_test_finding(right, "right"));
}

} // namespace

TEST(SameFault, SamePassNeedsSimilarShapes) {
  EXPECT_TRUE(match_shapes({"branch", "compare"}, {"+", "branch", "compare"}));
  EXPECT_TRUE(match_shapes({"clz"}, {"+", "array", "clzll"}));
  EXPECT_FALSE(match_shapes({"clz"}, {"mul_ov"}));
  EXPECT_FALSE(match_shapes({"branch", "compare"}, {"branch", "compare", "mul_ov"}));
  EXPECT_FALSE(match_shapes({"*", "branch", "compare"}, {"/", "branch", "compare"}));
  EXPECT_FALSE(match_shapes({"branch", "compare"}, {"array", "loop"}));
}

TEST(SameFault, SameShapeMatchesAcrossPassesButNotAcrossReleases) {
  const Finding known = make_test_finding({"branch", "compare"}, "left");
  Finding other = make_test_finding(known.shape, "right");
  other.cause = "tree-vect";
  EXPECT_TRUE(same_fault(known, other));
  other.cause = known.cause;
  std::swap(other.affected, other.clean);
  EXPECT_FALSE(same_fault(known, other));
}

TEST(SameFault, ProgramsWithoutShapeAreComparedByTokens) {
  const Finding known = make_test_finding({}, "struct a { virtual ~a(); }; int main() { delete new a; }");
  EXPECT_TRUE(same_fault(known, make_test_finding({}, "struct b { virtual ~b(); }; int main() { delete new b; }")));
  EXPECT_FALSE(same_fault(known, make_test_finding({}, "int main() { try { throw 1; } catch (...) {} }")));
}

TEST(FindingJson, BytesThatAreNotUtf8SurviveStorageAndWire) {
  const std::string bytes("caf\xe9\0\xff", 6);
  Finding finding = make_test_finding({}, bytes);
  EXPECT_FALSE(Json::parse(finding_to_json(make_test_finding({}, "caf\xc3\xa9"))).contains("cbor"));
  finding.files["\xe9.h"] = finding.expected_output = finding.input = bytes;
  finding.arguments = {"\xff"};
  EXPECT_EQ(Json(finding_from_json(finding_to_json(finding))), Json(finding));
  EXPECT_EQ(Json(decode(encode(finding)).get<Finding>()), Json(finding));
}
