#!/usr/bin/env bash
# A mismatch is reduced, stored and reported without blame, and becomes wrong-code once the interpreter can run it.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

verdicts=$fixtures/verdicts
exits 1 shakedown check "$verdicts/atomic-subtract-double.c" --config 'clang-22 -O2' --json
repro=$(field '.findings[0].repro')
grep -q '^# mismatch' "$repro/report.md"
exits 1 "$repro/repro.sh"
CC=gcc exits 0 "$repro/repro.sh"

cat >extended.c <<'END'
int printf(const char *, ...);
volatile long double unrelated = 1;
volatile int bits = 8;
int main(void) {
  unrelated = unrelated + 1;
  printf("%d\n", __builtin_clz(bits));
}
END
export FAULT=wrong
exits 1 shakedown check extended.c --config "$fixtures/faulty-cc -O1" --json
json '[.findings[].kind] == ["mismatch"]'
exits 0 shakedown reduce extended.c --bad "$fixtures/faulty-cc -O1" --json
json '[.findings[].kind] == ["wrong-code"]'

# A campaign keeps the verdict, and the way in which the program fails.
mkdir suite
cp "$verdicts/constant-p.c" suite
exits 1 shakedown run suite --config 'gcc -O2' --out campaign
exits 1 shakedown findings campaign --json --save known.json
json '[.findings[].kind] == ["mismatch"]'
jq -e '.findings[0].failure == "wrong-code"' known.json >/dev/null

# The two files keep one layout for their struct, so the result is still a valid program.
lto='-O2 -flto -fno-strict-aliasing -fno-ipa-cp --disable-tree-esra'
exits 0 shakedown reduce "$verdicts"/lto-layout-{main,callee}.c --bad "gcc-12 $lto" -o lto.c --json
json '[.findings[].kind] == ["wrong-code"]'
exits 1 lto-repro/repro.sh
CC=gcc exits 0 lto-repro/repro.sh

# MSan takes what a prebuilt library writes for uninitialised.
echo 'void fill(int *value) { *value = 8; }' >fill.c
gcc-12 -c fill.c
ar rc libfill.a fill.o
echo 'void fill(int *); int main(void) { int bits; fill(&bits); return bits > 0 ? __builtin_clz(bits) : 0; }' >user.c
for library in libfill.a '-L. -lfill'; do
  exits 1 shakedown check user.c --config "$fixtures/faulty-cc -O1 $library" --json
  json '[.findings[].kind] == ["mismatch"]'
done

# The repro agrees with the checker that all aborted runs are alike.
echo 'int main(void) { __builtin_puts("buffered"); if (__builtin_clz(8) == 28) __builtin_abort(); }' >aborts.c
exits 1 shakedown check aborts.c --config "$fixtures/faulty-cc -O1" --json
repro=$(field '.findings[0].repro')
exits 1 "$repro/repro.sh"
CC=gcc exits 0 "$repro/repro.sh"

# A config that can link nothing has a broken toolchain, and no fault.
echo 'int main(void) { return 0; }' >plain.c
exits 2 shakedown check plain.c --config 'gcc -O1 -Wl,--no-such-option' --json
json '.findings == [] and .not_run == 1'
