#!/usr/bin/env bash
# What a flag rightly breaks is no finding, and a real fault under that flag still is one.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown fuzz --config 'gcc-12 -O0 -mgeneral-regs-only' --config 'clang-22 -O0 -mgeneral-regs-only' \
  --seed 1 --cases 100 --json
json '.checks == 200'
exits 0 shakedown fuzz --target aarch64 --config 'gcc -O0 -march=armv8-a+nofp' --seed 1 --cases 100 --out arm --json
json '.checks == 100'
exits 0 shakedown fuzz --config 'gcc-12 -mgeneral-regs-only' --generator negative --seed 1 --cases 300 --out twins --json
json '.checks == 300'

echo 'double half(double x) { return x / 2; } int main(void) { return half(1) != 0.5; }' >half.c
exits 2 shakedown check half.c --config 'gcc-12 -mgeneral-regs-only'
says 'fails only with -mgeneral-regs-only'

echo 'int puts(const char *); int main(void) { puts("hello"); }' >hello.c
exits 2 shakedown check hello.c --target i686 --config 'gcc -O1 -mregparm=3'
says 'a calling convention that the libraries do not share'

cat >clamp.c <<'END'
int a = 122;
int main(void) {
  int b = 113;
  if (a >= 113)
    b = a > 112 ? 112 : a;
  return b - 112;
}
END
exits 1 shakedown check clamp.c --target i686 --config 'gcc -O1 -mregparm=3 -mgeneral-regs-only' --json
json '[.findings[].kind] == ["wrong-code"]'
