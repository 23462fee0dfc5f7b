#include "helpers.hpp"

using namespace shakedown;
using testing::HasSubstr;

namespace {

std::string run(const std::string& body, const std::string& before = "", const DataModel& model = {},
                const char* triple = "x86_64-linux-gnu") {
  return result_of(parse(before + "\nint main(void) {\n" + body + "\n}", model, triple));
}

struct Flawed {
  const char *body, *rule, *before = "";
};

} // namespace

TEST(Interpreter, NamesTheRuleThatIsBroken) {
  // clang-format off
  const std::vector<Flawed> programs{
      {"int a = 2147483647; return a + 1;", "signed overflow"},
      {"unsigned short a = 65535; return a * a;", "signed overflow"},
      {"int a = -2147483647 - 1; return -a;", "signed overflow"},
      {"int a = -2147483647 - 1, b = -1; return a % b;", "overflow in a division"},
      {"__int128 a = (__int128)1 << 126; return a + a > 0;", "signed overflow"},
      {"int a = 0; return 1 / a;", "division by zero"},
      {"int a = 32; return 1 << a;", "shift count"},
      {"int a = -1; return 1 >> a;", "shift count"},
      {"int a = -1; return a << 1;", "left shift of a negative"},
      {"double a = 3e9; return a;", "does not fit"},
      {"int a; return a;", "uninitialised"},
      {"struct { int a, b; } s, t; s.a = 1; t = s; return t.b;", "uninitialised"},
      {"goto l; int a = 1; l: return a;", "uninitialised"},
      {"int a[2][2] = {0}, i = 2; return a[0][i];", "out of bounds"},
      {"int a[2], *p = a; return p - 1 != 0;", "out of bounds"},
      {"struct { int a, b; } s = {0}; int *p = &s.a; return p[1];", "out of bounds"},
      {"int *p = 0; return *p;", "null pointer"},
      {"int *p; { int a = 1; p = &a; } return *p;", "lifetime"},
      {"int *p = __builtin_calloc(1, 4); __builtin_free(p); return *p;", "lifetime"},
      {"int a; __builtin_free(&a);", "free is given"},
      {"int a = 1; return *(short *)&a;", "another type"},
      {"int *p = __builtin_malloc(4); *p = 1; return *(float *)p;", "another type"},
      {"struct a { int x; } *p = __builtin_malloc(4); p->x = 1; return ((struct b { int x; } *)p)->x;", "another type"},
      {"int a, **p = __builtin_malloc(8); *p = &a; return !*(float **)p;", "another type"},
      {"return f(0);", "null pointer", "int f(int a[static 1]) { return !a; }"},
      {"int a[2] = {0}; return f(3, a);", "out of bounds", "int f(int n, int a[static n]) { return *a; }"},
      {"char a[8] = {0}; return *(int *)(a + 1);", "misaligned"},
      {"const int a = 1; *(int *)&a = 2;", "const object"},
      {"char *p = \"a\"; *p = 0;", "string literal"},
      {"volatile int a = 0; return *(int *)&a;", "volatile object"},
      {"int a = 0; a = a++;", "no sequence point"},
      {"int a = 0, *p = &a; return a + (*p = 1);", "no sequence point"},
      {"int a[2] = {0}, i = 0; a[i] = i++;", "no sequence point"},
      {"int a = 0; a += (a = 1, 2);", "no sequence point"},
      {"return g + f();", "order of operands", "int g; int f(void) { return ++g; }"},
      {"return h(f(), g);", "order of operands", "int g; int f(void) { return ++g; } int h(int a, int b) { return a + b; }"},
      {"return f() + f();", "order of operands", "int f(void) { return __builtin_printf(\"a\"); }"},
      {"int a, b; return &a < &b;", "different objects"},
      {"int a, b; return &a + 1 == &b;", "follows another"},
      {"union { int a; char b; } u = {1}; u.b = 1; return u.a;", "beyond the member last stored"},
      {"struct { char a; int b; } s = {0}; return ((char *)&s)[1];", "indeterminate"},
      {"struct { char a; int b; } s = {0}; return ((unsigned char *)&s)[1];", "not modelled: a read of padding"},
      {"return f();", "returned none", "int f(void) {}"},
      {"int a = 0; return f(&a, &a);", "restrict", "int f(int *restrict p, int *q) { *p = 1; return *q; }"},
      {"char a[4] = {0}; __builtin_memcpy(a, a + 1, 2);", "overlapping"},
      {"__builtin_printf(\"%d\", 1L);", "printf's format"},
      {"int a = 0; return __builtin_clz(a);", "of zero"},
      {"int (*p)(int) = (int (*)(int))f; return p(1);", "called as another type", "int f(void) { return 0; }"},
      {"return f() + g;", "before the program ends", "int g; int f(void) { __builtin_abort(); }"},
      {"int *p = __builtin_calloc(1, 4); return *p + f(p);", "order of operands", "int f(int *p) { __builtin_free(p); return 0; }"},
      {"int a, *p = &a; return !*(float **)&p;", "another type"},
      {"char *p = 0; return !__builtin_memcmp(p, \"a\", 0);", "null pointer"},
      {"char a[9] = \"ab\"; __builtin_sprintf(a + 2, \"%s\", a);", "overlapping"},
      {"__builtin_printf(\"%llf\", 1.0);", "printf's conversion"},
      {"short a[4]; return (short (*)[2])(a + 1) - (short (*)[2])a;", "not into one array"},
      {"int *p; if ((p = (int[]){1})) {} return *p;", "lifetime"},
      {"int *p; switch (*(p = (int[]){1})) {} return *p;", "lifetime"},
      {"return ((char *)&(struct { char a; int b; }){1, 2})[1];", "indeterminate"},
      {"union { unsigned a : 3, b; } u = {1}; return u.b;", "beyond the member last stored"},
      {"union { struct { char a; int b; } s; long l; } u = {{1, 2}}; return u.l;", "beyond the member last stored"},
      {"return (int)1e30L;", "constant expression that is undefined"},
      {"return !f();", "the attributes of f", "__attribute__((assume_aligned(64))) void *f(void) { return 0; }"},
      {"for (;;) {}", "too many steps"},
      {"return f();", "nest too deeply", "int f(void) { return f(); }"},
  };
  // clang-format on
  for (const Flawed& program : programs)
    EXPECT_THAT(run(program.body, program.before), HasSubstr(program.rule)) << program.body;
}

TEST(Interpreter, NamesTheLine) { EXPECT_THAT(run("int a = 0;\n\nreturn 1 / a;"), HasSubstr("input.c:5: undefined")); }

TEST(Interpreter, AcceptsWhatIsSequenced) {
  EXPECT_EQ(run("int a = 0; a = (a++, a + 1); g = f(); g += f(); a = a++ ? a : 9; __builtin_printf(\"%d %d\", a, g);",
                "int g; int f(void) { g += 10; return 1; }"),
            "3 12");
}

TEST(Interpreter, AcceptsWhatOnlyResemblesAFlaw) {
  EXPECT_EQ(run(R"(char a[9] = "ab", *p = a; __builtin_sprintf(a + 3, "%s", a);
                   __builtin_printf("%s %s %lf", *(const char **)&p + 3, (char *)*(void **)&p, 1.0);)"),
            "ab ab 1.000000");
}

TEST(Interpreter, AllocatedStorageTakesTheTypeOfEachStore) {
  EXPECT_EQ(run(R"(void *p = __builtin_malloc(8); struct base *b = p; struct derived *d = p; struct other *o = p;
                   d->b.x = 1; int sum = b->x + *(int *)p;
                   *o = (struct other){4}; sum += o->x;
                   __builtin_memset(p, 0, 8); __builtin_printf("%d", sum + d->y);)",
                "struct base { int x; }; struct derived { struct base b; int y; }; struct other { int x; };"),
            "6");
}

TEST(Interpreter, NotesAMisalignedPointerThatIsOnlyPassedOn) {
  EXPECT_TRUE(
      execute(parse("int a[2], b; int main(void) { __builtin_memcpy(&b, (int *)((char *)a + 1), 4); }")).tolerated);
  EXPECT_FALSE(execute(parse("int a[2], b; int main(void) { __builtin_memcpy(&b, (char *)a + 1, 4); }")).tolerated);
}

TEST(Interpreter, StepsAVoidPointerByBytesAndTruncatesToOneBit) {
  EXPECT_EQ(run(R"(void *p = "ab"; p++; __builtin_printf("%c %d", *(char *)p, (int)(unsigned _BitInt(1))0.5);)"),
            "b 0");
}

TEST(Interpreter, AListOfArgumentsIsSpentOnceACalleeHasUsedIt) {
  const std::string before = R"(typedef __builtin_va_list list;
    int take(list l) { return __builtin_va_arg(l, int); }
    int peek(list l) { list c; __builtin_va_copy(c, l); return take(c); }
    int f(int (*g)(list), ...) { list l; __builtin_va_start(l, g); int a = g(l); return a + take(l); })";
  EXPECT_EQ(run("__builtin_printf(\"%d\", f(peek, 1, 2));", before), "2");
  EXPECT_THAT(run("f(take, 1, 2);", before), HasSubstr("indeterminate"));
}

TEST(Interpreter, ASwitchReleasesItsTemporaries) {
  const Program program = parse("struct { char a[1 << 20]; } s; int main(void) {"
                                "for (int i = 0; i < 300; i++) switch ((0, s).a[0]) {} }");
  EXPECT_FALSE(execute(program).evaluation_error);
}

TEST(Interpreter, JumpsIntoLoopsAndSwitches) {
  EXPECT_EQ(run(R"(int n = 5, i = 1;
                   switch (n % 3) { do { case 0: __builtin_putchar('a'); case 2: __builtin_putchar('b'); } while (--n > 3); }
                   goto in;
                   for (; i < 3; i++) { __builtin_putchar('c'); in: __builtin_putchar('d'); })"),
            "babdcd");
}

TEST(Interpreter, FollowsTheDataModel) {
  const std::string body =
      R"(char c = -1; union { unsigned i; struct { unsigned a : 4, b : 28; } s; unsigned char b[4]; } u = {0x12345678};
                              __builtin_printf("%d %d %x %x", c, -1L < 1U, u.b[0], u.s.a);)";
  EXPECT_EQ(run(body), "-1 1 78 8");
  EXPECT_EQ(run(body, "", {.long_size = 4, .pointer_size = 4, .char_is_signed = false, .big_endian = true},
                "powerpc-linux-gnu"),
            "255 0 12 1");
  EXPECT_THAT(run("int a = 200; return a * a;", "", {.int_size = 2, .long_size = 4, .pointer_size = 2}, "avr"),
              HasSubstr("signed overflow"));
  EXPECT_EQ(run("int a = 2147483647; __builtin_printf(\"%d\", a + 1);", "", {.signed_overflow_wraps = true}),
            "-2147483648");
  EXPECT_THAT(run("", "", {.main_returns_zero = false}), HasSubstr("exit status"));
}

TEST(Interpreter, DeclinesRoundingThatTheCompilerMayChange) {
  const std::string body = "double a = 0.1, b = a * 3; __builtin_printf(\"%a\", b - 0.3);";
  EXPECT_EQ(run(body), "0x1p-54");
  EXPECT_THAT(run(body, "", {.fuses_multiply_add = true}), HasSubstr("may fuse"));
  EXPECT_THAT(run("float a = -3744.5f, b = 65527.0 * a; b += 65527.0f;", "", {.fuses_multiply_add = true}),
              HasSubstr("may fuse"));
  EXPECT_THAT(run(body, "", {.excess_precision = true}), HasSubstr("excess precision"));
  for (const char* use : {"double a = 0.1; return a == 0.1;", "double a = -0.1f;"})
    EXPECT_THAT(run(use, "", {.excess_precision = true}), HasSubstr("excess precision"));
  EXPECT_EQ(run("double a = 0.1; float b; b = 0.1f; return a < 0.5;", "", {.excess_precision = true}), "");
  EXPECT_THAT(run("double a = __builtin_inf(); return a > 1;", "", {.fast_math = true}), HasSubstr("-ffast-math"));
  EXPECT_THAT(run("double a = -0.0; a = a == 0 ? 0 : a;", "", {.fast_math = true}), HasSubstr("negative zero"));
}

TEST(Interpreter, GoesOnPastAPointerToAPackedMemberButNotesIt) {
  const Execution execution = execute(parse("struct __attribute__((packed)) { char a; int b; } s = {1, 7};"
                                            "int main(void) { int *p = &s.b; return *p; }"));
  EXPECT_EQ(execution.exit_status, 7);
  EXPECT_TRUE(execution.tolerated);
}

TEST(Interpreter, ADanglingPointerHasNoValueAndATemporaryIsConstant) {
  EXPECT_TRUE(
      execute(parse("int *f(void) { int a; int *p = &a; return p; } int main(void) { return !f(); }")).tolerated);
  EXPECT_THAT(run("*(a = a).m = 1;", "struct { int m[2]; } a;"), HasSubstr("is modified"));
}

TEST(Interpreter, ALongJumpKeepsOnlyWhatIsVolatileOrUnchanged) {
  const std::string before =
      "long long b[128]; int _setjmp(void *); void _longjmp(void *, int); void t(void) { _longjmp(b, 0); }";
  const std::string body =
      "int kept = 1, lost = 2; volatile int v = 3; if (_setjmp(b) != 1) { lost = v = 4; t(); v = 5; }";
  EXPECT_EQ(run(body + "__builtin_printf(\"%d %d\", kept, v);", before), "1 4");
  EXPECT_THAT(run(body + "return lost;", before), HasSubstr("uninitialised"));
  EXPECT_THAT(run("if (_setjmp(b)) return 0; t();", before), HasSubstr("not modelled"));
}

TEST(Interpreter, CountsTheAccessesToWatchedVariables) {
  const std::string before = "volatile short sd_watched[3]; int a;";
  EXPECT_EQ(run("sd_watched[2] += a++; (void)*sd_watched; a && sd_watched[2];", before),
            "read 2 at 0 of 6: 1\nread 2 at 4 of 6: 2\nwrite 2 at 4 of 6: 1\n");
  EXPECT_THAT(run("a = *sd_watched = 1;", before), HasSubstr("unspecified"));
  EXPECT_THAT(run("a = *(short *)sd_watched;", before), HasSubstr("undefined"));
}

TEST(Interpreter, DeclinesAListThatReadsItsOwnObject) {
  EXPECT_THAT(error_of([] { run("int a[2] = {0, a[0]};"); }), HasSubstr("reads its own object"));
  EXPECT_EQ(run("struct n { struct n *p; } a = {&a}; __builtin_printf(\"%d\", a.p == &a);"), "1");
}

TEST(Interpreter, AUnionChangesItsMemberOnlyWhereItIsNamed) {
  const auto notes = [](const std::string& body) {
    return execute(parse("union { int i; long l; } u; int *i = &u.i; long *l = &u.l; int main(void) {" + body + "}"))
        .tolerated.has_value();
  };
  EXPECT_FALSE(notes("u.l = 1; *l = 2; u.i = 3; *i = 4;"));
  EXPECT_TRUE(notes("*l = 1; *i = 2;"));
  EXPECT_TRUE(notes("int a = *i; *l = a;"));
}
