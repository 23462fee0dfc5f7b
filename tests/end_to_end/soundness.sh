#!/usr/bin/env bash
# The interpreter agrees with Clang under sanitizers, and with each target at -O0.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown fuzz --config 'clang-22 -O0 -fsanitize=undefined,address -fno-sanitize-recover=all' --seed 1 --cases 1000 --out host --json
json '.checks == 1000 and .run.body_bytes_per_case >= 400 and .run.inputs_per_case >= 8'
exits 0 shakedown fuzz --target aarch64 --target armv7 --target riscv64 --config 'gcc -O0' --config 'clang-22 -O0' \
  --seed 1 --cases 300 --out cross --json
json '.checks == 1800'
exits 0 shakedown fuzz --config 'gcc-12 -O0 -funsigned-char -fpack-struct=2' --config 'clang-22 -O1 -ffast-math -fwrapv' \
  --seed 1 --cases 200 --out dialects
