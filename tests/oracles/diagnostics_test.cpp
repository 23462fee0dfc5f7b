#include "oracles/diagnostics.hpp"

#include <gtest/gtest.h>

using namespace shakedown;

namespace {

std::string judged(const std::string& errors, int status = 1) {
  return judge_compiler({.code = status, .err = errors}).summary();
}

} // namespace

TEST(Diagnostics, ACrashSiteLeavesOutWhatVaries) {
  EXPECT_EQ(
      judged("during GIMPLE pass: ldist\na.c:8:32: internal compiler error: in int_cst_value, at tree.cc:10843\n"),
      judged("b.c:1:1: internal compiler error: in int_cst_value, at tree.c:9000\n"));
  EXPECT_NE(judged("during GIMPLE pass: vect\na.c:1:1: internal compiler error: Segmentation fault\n"),
            judged("during RTL pass: expand\na.c:1:1: internal compiler error: Segmentation fault\n"));
  EXPECT_EQ(judged("fatal error: error in backend: Cannot select: 0x55d0: i64 = rotl 0x55e8, 0x5600\n"),
            "compiler-crash: Cannot select: _: i64 = rotl _");
}

TEST(Diagnostics, TheEnvironmentsFaultsAreNotTheCompilers) {
  for (const char* errors :
       {"cc1: out of memory allocating 16 bytes", "gcc: fatal error: Killed signal terminated program cc1",
        "fatal error: error writing to /tmp/cc.s: No space left on device", "error: License checkout failed"})
    EXPECT_TRUE(judged(errors).starts_with("not-run")) << errors;
}

TEST(Diagnostics, WordsInQuotedSourceAreNotTakenForTheEnvironments) {
  EXPECT_TRUE(
      judged("a.c:1:1: internal compiler error: in f, at g.cc:1\n    1 | puts(\"out of memory\"); /* License */\n")
          .starts_with("compiler-crash"));
}

TEST(Diagnostics, TellsRejectionsFromLinkFailures) {
  EXPECT_EQ(judged("a.c:3:1: error: 'x' undeclared\n"), "rejects-valid: _ undeclared");
  EXPECT_EQ(judged("a.c:(.text+0x5): undefined reference to `f'\ncollect2: error: ld returned 1 exit status\n"),
            "link-failure: undefined reference to `f'");
  EXPECT_EQ(judged("", 139), "compiler-crash: SIGSEGV");
}

TEST(Diagnostics, NamesInTheProgramAreNotEnvironmentFailures) {
  for (const char* errors :
       {"a.cpp: In function 'void f(std::bad_alloc)':\na.cpp:3:1: internal compiler error: in f, at g.cc:1\n",
        "a.cpp:2:1: warning: out of memory\na.cpp:3:1: internal compiler error: in f, at g.cc:1\n",
        "PLEASE submit a bug report\nStack dump:\n0.\tProgram arguments: clang license .c\n1.\tparsing "
        "'std::bad_alloc'\n",
        "a.cpp:1:1: error: 'x' undeclared\na.cpp:2: confused by earlier errors, bailing out\n"})
    EXPECT_EQ(judge_compiler({.code = 1, .err = errors}).verdict, Verdict::compiler_crash) << errors;
  EXPECT_EQ(
      judge_compiler({.code = 134, .err = "terminate called after throwing an instance of 'std::bad_alloc'\n"}).verdict,
      Verdict::not_run);
}
