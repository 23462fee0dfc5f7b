#!/usr/bin/env bash
# A written test that fails becomes a finding only if the compiler is at fault.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

mkdir suite
cat >suite/clamp.c <<'EOF'
#include <stdlib.h>
#include "limit.h"
int a = 122;
volatile int result;
int main(void) {
  int b = LIMIT + 1;
  if (a >= LIMIT + 1)
    b = a > LIMIT ? LIMIT : a;
  result = b;
  if (result != LIMIT)
    abort();
  return 0;
}
EOF
echo '#define LIMIT 112' >suite/limit.h
echo '__attribute__((noipa)) int f(int a) { return a + 1 > a; } int main(void) { return f(2147483647); }' >suite/overflow.c
echo 'int main(void) { return 2; }' >suite/wrong.c
exits 1 shakedown run suite --config 'gcc-12 -O1' --target host --json
json '.failed == 3 and (.findings | length) == 1 and .findings[0].kind == "wrong-code"'
json '[.results[] | select(.finding != "") | .test] == ["clamp"]'
repro=$(field '.findings[0].repro')
exits 1 "$repro/repro.sh"
CC=clang-22 exits 0 "$repro/repro.sh"
grep -qF 'suite/clamp' "$repro/report.md"

echo 'emulator = false' >suite/wrong.toml
exits 0 shakedown run suite --config 'gcc -O0' --target aarch64 --test clamp --test wrong --json
json '.passed == 1 and .results[0].detail == "an emulator will not do"'
