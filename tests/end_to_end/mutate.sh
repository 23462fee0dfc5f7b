#!/usr/bin/env bash
# Mutants of any folder of C files are sound, and reach what only that folder holds.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown fuzz --generator mutate --corpus "$root/corpus" --seed 1 --cases 400 --out sound --json \
  --config 'clang-22 -O0 -fsanitize=undefined,address -fno-sanitize-recover=all'
json '.checks == 400'

# No main, a function that is defined elsewhere, a header of its own, a byte order mark and CRLF.
mkdir -p 'my tests/deep'
echo 'int sink(int);' >'my tests/deep/own.h'
printf '\xef\xbb\xbf#include "own.h"\r\nint f(unsigned *p, int n) {\r\n int s = 0;\r\n for (int i = 0; i < n; i++)\r\n  s ^= __builtin_clz(p[i] | 1) + sink(i);\r\n return s;\r\n}\r\n' >'my tests/deep/A.C'
echo 'this is not C' >'my tests/broken.c'
FAULT=wrong exits 1 shakedown fuzz --generator mutate --corpus 'my tests' --config "$fixtures/faulty-cc -O0" --seed 1 --cases 10 --json
json '(.findings | length) == 1 and .findings[0].hits >= 5'
exits 0 shakedown gen --corpus 'my tests' --seed 1 --cases 30 -o t.c
exits 0 gcc-12 -w t.c
exits 0 ./a.out

exits 2 shakedown fuzz --generator mutate --config gcc-12 --out none
says 'name their folder with --corpus'
rm -r 'my tests/deep'
exits 2 shakedown fuzz --generator mutate --corpus 'my tests' --config gcc-12 --out none
says 'no file of the corpus can be imported'
