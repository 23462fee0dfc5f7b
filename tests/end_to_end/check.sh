#!/usr/bin/env bash
# check names the wrong config, or the undefined behaviour.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 1 shakedown check "$known/rotate-count.c" --config 'gcc-12 -O0' --config 'gcc-12 -O1' --json
json '.checks == 2 and [.findings[] | [.kind, .config]] == [["wrong-code", "gcc-12 -O1"]]'
exits 1 "$(field '.findings[0].repro')/repro.sh"
exits 1 shakedown check "$known/scaled-max.c" --config 'gcc-12 -O0'
says 'bytes=16'

printf '#include <stdio.h>\nint main(void) {\n  int i = 0, a[2];\n  a[i] = i++;\n  printf("%%d", a[0]);\n}\n' >ub.c
exits 2 shakedown check ub.c --config 'gcc-12 -O2'
says 'ub.c:4: undefined behaviour'
exits 2 shakedown reduce ub.c --bad 'gcc-12 -O2'
says 'no miscompile'

echo 'int main(void) { long a = 2147483647; return a + 1 < 0; }' >narrow.c
exits 0 shakedown check narrow.c --config 'gcc-12 -O2'
exits 2 shakedown check narrow.c --config 'gcc -O2' --target armv7
says 'signed overflow'

echo 'int main() { int *p = new int[2](); return p[2]; }' >ub.cpp
exits 2 shakedown check ub.cpp --config 'g++-12 -O2'
says 'heap-buffer-overflow'

exits 2 shakedown reduce "$known/rotate-count.c" --bad 'gcc-12 -O0'
says 'does not fail'
says 'scrambled=22'

echo 'int a; int *volatile p; int main(void) { p = &a; return *p; }' >absolute.c
exits 0 shakedown check absolute.c --config 'gcc-12 -fno-pie' --config 'clang-22 -fno-pie'
