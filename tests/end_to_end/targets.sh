#!/usr/bin/env bash
# Each target passes right code, and a planted fault is caught, reduced and reproduced on it.
# Further arguments name the targets; the default is one of each family.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

seed=180 # its first cases count leading zeros
targets=("${@:2}")
[ $# -gt 1 ] || targets=(sh4 mips16 mips3 strongarm thumb1 aarch64-sve riscv32 i686 ppc64le s390x cortex-m0 avr)
for target in "${targets[@]}"; do
  REAL_CC=$(shakedown doctor --target "$target" | awk '$1 == "ok" && /gcc/ { print $2; exit }')
  export REAL_CC
  # Its name makes it the target's own compiler, which gets all the target's flags.
  ln -sf "$fixtures/faulty-cc" "${REAL_CC%-gcc*}-faulty"
  FAULT=wrong exits 1 shakedown fuzz --target "$target" --config "./${REAL_CC%-gcc*}-faulty -O0" --seed "$seed" --cases 10 --out "$target" --json
  json '.checks == 10 and .not_run == 0'
  # Some of these compilers have faults of their own.
  repro=$(dirname "$(grep -l __builtin_clz "$target"/findings/*/repro.c)")
  [ "$(wc -l <"$repro/repro.c")" -le 8 ]
  FAULT=wrong exits 1 "$repro/repro.sh"
  CC=$REAL_CC exits 0 "$repro/repro.sh"
done
