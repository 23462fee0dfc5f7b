#!/usr/bin/env bash
# Systematic cases are defined, go on where they stopped, and catch a wrong instruction.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

campaign=(shakedown fuzz --generator systematic --config 'clang-22 -O0 -fsanitize=undefined -fno-sanitize-recover=all' --seed 1 --json)
exits 0 "${campaign[@]}" --cases 150
exits 0 "${campaign[@]}" --generator random --cases 350
json '.checks == 350 and (.systematic_share * 115182 | round) == 250'
exits 0 shakedown fuzz --generator systematic --target armv7 --config 'gcc -O0' --seed 1 --cases 100 --out arm
exits 1 shakedown fuzz --generator systematic --config "$fixtures/miscompiling-cc -DPLANT=setbe:setb -O0" --seed 1 --cases 100 --out planted
