#include "helpers.hpp"

#include "oracles/coverage.hpp"

using namespace shakedown;
using testing::HasSubstr;

/// A stand-in for a compiler, in two files. Only a run with an argument reaches `rare`.
class Coverage : public testing::TestWithParam<const char*> {
protected:
  void SetUp() override {
    fs::create_directory(tree);
    write_file(tree / "rare.c", "int rare(int x) {\n  return x - 2;\n}\nint never(void) {\n  return 1;\n}\n");
    write_file(tree / "main.c", "int rare(int);\nint main(int count, char** words) {\n  if (count > 1)\n"
                                "    return rare(count);\n  return 0;\n}\n");
    ASSERT_TRUE(
        process_runner
            .run({.words = split_words(GetParam()) + Arguments{"main.c", "rare.c", "-o", "cc"}, .directory = tree})
            .succeeded());
    configs[0].compiler = {tree / "cc"};
  }

  std::vector<FileCoverage> after_run(const Arguments& arguments) {
    EXPECT_TRUE(process_runner.ask(Arguments{"env"} + coverage_environment(counts) + configs[0].compiler + arguments)
                    .succeeded());
    return read_coverage(process_runner, counts, configs);
  }

  ProcessRunner process_runner;
  TempDirectory directory = process_runner.make_temp_directory();
  fs::path tree = directory / "build tree", counts = directory / "the counts";
  std::vector<CompilerConfig> configs{1};
};

TEST_P(Coverage, AddsUpRunsAndLeavesTheBuildTreeAlone) {
  EXPECT_THAT(error_of([&] { read_coverage(process_runner, counts, configs); }),
              HasSubstr("no compiler wrote coverage"));
  const auto files_in_tree = [&] { return std::distance(fs::directory_iterator(tree), {}); };
  const auto built = files_in_tree();

  const std::vector<FileCoverage> first = after_run({});
  ASSERT_EQ(first.size(), 2U);
  EXPECT_EQ(first[0].file, tree / "main.c");
  EXPECT_EQ(first[0].covered_lines, first[0].lines - 1);
  EXPECT_EQ(first[1], (FileCoverage{tree / "rare.c", first[1].lines, 0, 2, 0}));

  const std::vector<FileCoverage> both = after_run({"argument"});
  ASSERT_EQ(both.size(), 2U);
  EXPECT_EQ(both[0].covered_lines, both[0].lines);
  EXPECT_EQ(both[1], (FileCoverage{tree / "rare.c", first[1].lines, first[1].lines / 2, 2, 1}));
  EXPECT_EQ(files_in_tree(), built);
}

INSTANTIATE_TEST_SUITE_P(BothKinds, Coverage,
                         testing::Values("gcc-12 --coverage", "clang-22 -fprofile-instr-generate -fcoverage-mapping"));
