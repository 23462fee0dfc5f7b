#!/usr/bin/env bash
# gen writes a file that builds with no flags, passes, and can fail.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown gen --seed 1 --cases 150 -o a.c
shakedown gen --seed 1 --cases 150 | cmp - a.c
for compiler in gcc-12 clang-22; do
  exits 0 "$compiler" a.c
  exits 0 ./a.out
done
for compiler in gcc clang-22; do
  exits 0 "$compiler" -fsanitize=undefined -fno-sanitize-recover=all a.c
  exits 0 ./a.out
done
exits 0 env FAULT=wrong "$fixtures/faulty-cc" a.c
exits 1 ./a.out
says 'wrong on input'

exits 0 shakedown gen --seed 1 --cases 20 --target aarch64 -o b.c
exits 0 aarch64-linux-gnu-gcc -static b.c
exits 0 qemu-aarch64 ./a.out

exits 0 shakedown gen --seed 1 --generator csmith -o c.c
exits 0 gcc-12 c.c
exits 0 ./a.out
says 'checksum = '
