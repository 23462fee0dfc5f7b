#!/usr/bin/env bash
# A compiler that breaks or spins on a large program is a finding; one that refuses it cleanly is not.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

# The first axis is nested parentheses, of which the standard asks for 63.
fuzz() { shakedown fuzz --generator stress --config "$fixtures/limited-cc" --seed 1 --cases 1 --json --out "$@"; }
# finds KIND: there is one such finding, whose script fails until the fault is gone.
finds() {
  json "[.findings[].kind] == [\"$1\"]"
  repro=$(field '.findings[0].repro')
  exits 1 "$repro/repro.sh"
  FAULT='' exits 0 "$repro/repro.sh"
}

export FAULT=refuse:63
exits 0 fuzz fair
json '.checks == 1'
FAULT=refuse:20
exits 1 fuzz low
finds rejects-valid
grep -qx '#define N 21' "$repro/repro.c"

FAULT=wrong:20
exits 1 fuzz wrong
finds wrong-code

FAULT=crash:100
exits 1 fuzz crash
finds compiler-crash
[ "$(sed -n 's/^#define N //p' "$repro/repro.c")" -le 121 ]
FAULT=refuse:100 exits 0 "$repro/repro.sh"
CC=false exits 125 "$repro/repro.sh"
exits 1 shakedown findings crash --save known.json
exits 0 fuzz again --known known.json
json '[.findings[].known] == [true]'
FAULT='' exits 0 fuzz mended --known known.json
json '(.known_but_fixed | length) == 1'

FAULT=spin:100
exits 1 fuzz spin --compile-timeout 1
json '.findings[0].signature | contains("superlinear in nested parentheses")'
finds compiler-hang

# At the standard's limits, every axis is strict C and right.
for seed in $(seq "$(grep -c '^\[\[axis' "$root/generators/data/stress.toml")"); do
  exits 0 shakedown gen --generator stress --seed "$seed" -o t.c
  exits 0 gcc-12 -std=c99 -pedantic-errors t.c
  exits 0 ./a.out
done
