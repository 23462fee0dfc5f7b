#!/usr/bin/env bash
# Two compilers that pass a value differently are one finding; flags that ask for that are none.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown fuzz --generator abi --seed 1 --cases 25 --out sound --json --config gcc-12 --config 'gcc-12 -O1' \
  --config 'gcc-12 -fpcc-struct-return' --config 'gcc-12 -fpack-struct' --config 'gcc-12 -mlong-double-64'
json '.checks == 125'
exits 0 shakedown fuzz --generator abi --seed 1 --cases 10 --out bare --json --target cortex-m0 --config gcc
json '.checks == 10'

cat >odd-cc <<'END'
#!/bin/sh
exec gcc-12 -fpcc-struct-return "$@"
END
chmod +x odd-cc
fuzz() { shakedown fuzz --generator abi --seed 1 --cases 4 --out odd --json --config gcc-12 --config ./odd-cc; }
exits 1 fuzz
json '(.findings | length) == 1 and .findings[0].hits >= 2 and (.findings[0].signature | startswith("odd-cc: [abi]"))'
repro=$(field '.findings[0].repro')
[ "$(wc -l <"$repro/callee.c")" -le 12 ]
grep -q 'The other compiler is gcc-12' "$repro/report.md"
exits 1 "$repro/repro.sh"
CC=gcc-12 exits 0 "$repro/repro.sh"
CC=false exits 125 "$repro/repro.sh"
sed -i 's/-fpcc-struct-return//' odd-cc
exits 0 fuzz
json '.findings[0].state == "fixed"'

exits 0 shakedown gen --generator abi --seed 2 --cases 40 -o t.c
exits 0 clang-22 t.c
exits 0 ./a.out
exits 0 gcc-12 -DCALLEE -c t.c -o callee.o
exits 0 gcc-12 -DCALLER t.c callee.o
exits 0 ./a.out
exits 0 gcc-12 -DCALLER -Dsigned=unsigned t.c callee.o
exits 1 ./a.out
says ': wrong'
