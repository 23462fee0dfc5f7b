#!/usr/bin/env bash
# Compilers and programs that spin, sleep or flood are ended, and give one finding each.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

for row in spin:compiler-hang sleep:compiler-hang flood:compiler-hang run-hang:run-hang run-flood:wrong-code; do
  export FAULT=${row%:*}
  exits 1 shakedown fuzz --config "$fixtures/faulty-cc -O0" --compile-timeout 1s --seed 180 --cases 10 --out "$FAULT" --json
  json ".checks == 10 and [.findings[].kind] == [\"${row#*:}\"]"
  CC=gcc-12 exits 0 "$(field '.findings[0].repro')/repro.sh"
done
FAULT=flood exits 1 flood/findings/*/repro.sh
no_scratch_left

# CPU time that the shell spent before it became shakedown is not the campaign's.
exits 0 bash -c '(ulimit -t 3; while :; do :; done); exec shakedown fuzz --config gcc-12 --cases 1 --json'
json '.run.cpu_seconds < 3'
