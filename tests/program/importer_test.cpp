#include "helpers.hpp"

#include "program/printer.hpp"

using namespace shakedown;
using testing::HasSubstr;

TEST(Importer, PrintsWhatItReadWithTheSameMeaning) {
  const Program program = parse(R"(
    typedef int quad __attribute__((vector_size(16)));
    enum colour { red = -2, green };
    struct node { struct node *next; struct leaf *leaf; union { short s[2]; int i; }; };
    struct leaf { struct node owner; unsigned bits : 3, : 0; };
    extern struct node b;
    struct node a = {&b, .i = 65537}, b = {.next = &a};
    static int twice(int x) { return x * 2; }
    static int (*const table[])(int) = {twice};
    static int sum(int n, ...) {
      __builtin_va_list list;
      __builtin_va_start(list, n);
      int total = 0;
      while (n--) total += __builtin_va_arg(list, int);
      __builtin_va_end(list);
      return total;
    }
    int main(void) {
      static const char name[] = "q\0?\"";
      quad v = {1, 2, 3, 4};
      v = __builtin_shufflevector(v, v * 2, 7, 0, 1, 2) - (v > 2);
      unsigned _BitInt(7) small = 127;
      __int128 big = (__int128)1 << 100;
      if (a.i) if (!b.i) small++; else ; else small--;
      __builtin_printf("%d %d %s %d %d %d %d %.2f", b.next->s[1], table[0](green), name, v[0] + v[3], (int)small,
                       (int)(big >> 99), sum(2, - -3, ({ int t = 4; t; })), 1.5f / 2);
    })");
  EXPECT_EQ(result_of(program), "1 -2 q 12 0 2 7 0.75");
  const std::string text = print(program).text;
  EXPECT_EQ(result_of(parse(text)), result_of(program)) << text;
}

TEST(Importer, ReadsGccsOwnShuffle) {
  EXPECT_EQ(result_of(parse(
                "typedef short V __attribute__((vector_size(4))); int main(void) { V a = {5, 6}, b = {7, 8};"
                "__builtin_printf(\"%d %d\", __builtin_shuffle(a, b, (V){-1, 0})[0], __builtin_shuffle(a, a)[0]); }")),
            "8 6");
}

TEST(Importer, DeclinesOnlyARunThatReachesWhatIsNotModelled) {
  const std::string program =
      "int main(void) {\n if (sizeof(int) == N) {\n long double x = 1; }\n __builtin_puts(\"end\"); }";
  EXPECT_EQ(result_of(parse("enum { N = 3 }; " + program)), "end\n");
  EXPECT_THAT(result_of(parse("enum { N = 4 }; " + program)), HasSubstr(":3: not modelled: the type long double"));
}

TEST(Importer, DeclinesWhatGccAndClangReadDifferently) {
  EXPECT_THAT(import_c("struct { unsigned long a : 40; } s; int main(void) { return s.a - 1 >> 40; }", {}).reason,
              HasSubstr("promote this bit-field"));
}

TEST(Importer, ToleratesGccsViewOfGlibc) {
  EXPECT_TRUE(import_c("extern _Float128 strtof128(const char *); void free(void *);\n"
                       "void *make(void) __attribute__((__malloc__(free, 1))); int main(void) {}",
                       {})
                  .program);
  EXPECT_TRUE(import_c("int main(void) { return missing; }", {}).is_invalid);
}

TEST(Importer, RefusesDeepNestingWithoutCrashing) {
  std::string sum = "a";
  for (int term = 0; term < 5'000; ++term)
    sum += "+a";
  EXPECT_THAT(result_of(parse("int a; int main(void) { return " + sum + "; }")), HasSubstr("nesting"));
  EXPECT_THAT(import_c("int a; int main(void) { return " + sum + "+" + sum + "+" + sum + "; }", {}).reason,
              HasSubstr("20,000 tokens"));
}

TEST(Importer, DeclinesAttributesAndPragmasThatItDoesNotKnow) {
  const auto is_imported = [](const std::string& prefix) {
    return import_c(prefix + "\nint value; int main(void) {}", {.c_standard = 202311}).program.has_value();
  };
  for (const char* prefix : {"__attribute__((__used__, aligned(8)))", "[[gnu::unused]]", "#pragma GCC diagnostic push"})
    EXPECT_TRUE(is_imported(prefix)) << prefix;
  for (const char* prefix : {"__attribute__((used, noinit))", "[[gnu::persistent]]", "#pragma STDC FENV_ACCESS ON",
                             "void f(void) { [[gnu::assume(0)]]; }", "void f(int *p) [[unsequenced]];"})
    EXPECT_FALSE(is_imported(prefix)) << prefix;
}

TEST(Importer, LinksTranslationUnits) {
  const auto import_pair = [](std::string_view first, std::string_view second) {
    return import_c_units(std::array{first, second}, {});
  };
  constexpr std::string_view caller =
      "struct S; int f(struct S *), puts(const char *); int main(void) { puts(\"\"); return f(0); }";
  EXPECT_TRUE(import_pair(caller, "struct S { int a; }; int f(struct S *s) { return !s; }").program);
  EXPECT_TRUE(import_pair(caller, "struct S; long f(struct S *s) { return 0; }").is_undefined);
  // Neither is undefined, but the model cannot tell what runs.
  for (const char* callee : {"int puts(const char *s) { return 0; }", "__attribute__((weak)) int main(void) {}"}) {
    const Imported imported = import_pair(caller, callee);
    EXPECT_FALSE(imported.program || imported.is_undefined) << callee;
  }
}

TEST(Importer, TidinessCoversCodeThatNeverRuns) {
  EXPECT_TRUE(is_tidy("int a; int main(void) { int b = 0; if (a) return b; }", {}));
  EXPECT_FALSE(is_tidy("int a; int main(void) { int b; if (a) return b; }", {}));
}
