#!/usr/bin/env bash
# All compilers read a harvested file in one standard, in which it is valid.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

cat >portable.c <<'END'
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
struct state;
int report(struct state *state, const char *format, ...);
static int first(int count, ...) { va_list list; va_start(list, count); int value = va_arg(list, int); va_end(list); return value; }
bool is_odd(unsigned x) { return x & 1; }
size_t forward(struct state *state, int x) { return state == NULL ? first(1, x) : report(state, "%d", x); }
END
cat >c23.c <<'END'
#include <stdarg.h>
#include <stddef.h>
enum level : unsigned char { low, high };
struct settings { int limit; };
static int first(...) { va_list list; va_start(list); int value = va_arg(list, int); va_end(list); return value; }
[[nodiscard]] bool is_high(const enum level *level, typeof(1) x) {
  constexpr struct settings settings = {1'000};
  constexpr const enum level *none = nullptr;
  static_assert(sizeof(nullptr_t) == sizeof none);
  auto value = first(x);
  return level != none && nullptr == none && *level == high ? true : value > settings.limit;
}
END
cat >c17.c <<'END'
typedef int bool;
int send();
bool notify(code, tag) int code; char tag; { return code > 3 ? send(code, tag) > 0 : 0; }
END
echo 'twice(x) { return x > 9 ? undeclared(x) : 2; }' >implicit.c
cat >conditional.c <<'END'
#if __STDC_VERSION__ > 201710L
#define YEAR 23
#else
#define YEAR 17
#endif
int get_year(void) { return YEAR; }
END
exits 0 shakedown harvest portable.c c23.c c17.c implicit.c conditional.c --time 1s --out suite --json
json '.tested == 6 and .covered == .branches and .errors == [] and .faults == []'
assert_record() { jq -e "$2" "suite/$1/harvest.json" >/dev/null || fail "not true of $1: $2"; }
assert_record portable '.flags | contains("-std") | not'
assert_record c17 'any(.functions.notify.cases[].checks[]; test("send\\([0-9]+, -?[0-9]+\\)"))'
assert_record conditional '.functions.get_year.cases[0].checks == ["SD_CHECK_EQUAL(result, 23);"]'
exits 0 shakedown run suite --config 'gcc -O2' --config 'clang-22 -O2' --out runs --json
json '.passed == 12 and .skipped == 0'
rm -r suite/c23
exits 0 shakedown run suite --config 'gcc-12 -O2' --out runs-12 --json
json '.passed == 5'
