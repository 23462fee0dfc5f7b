#!/usr/bin/env bash
# Csmith programs are compared across configs, and reduced.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown fuzz --generator csmith --config 'gcc-12 -O0' --config 'gcc-12 -O1' --seed 1 --cases 3 --out clean --json
json '.checks == 6'
exits 1 shakedown fuzz --generator csmith --config "$fixtures/miscompiling-cc -DPLANT=xorl:orl -O0" --seed 1 --cases 2 --json
json '[.findings[].kind] == ["wrong-code"]'
[ "$(wc -l <"$(field '.findings[0].repro')/repro.c")" -le 12 ]
