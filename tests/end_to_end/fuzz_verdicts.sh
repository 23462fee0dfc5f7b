#!/usr/bin/env bash
# Each planted fault gives its verdict, one finding, and a repro that tells broken from fixed.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

for row in wrong:wrong-code run-crash:run-crash crash:compiler-crash signal:compiler-crash reject:rejects-valid \
  link:link-failure; do
  export FAULT=${row%:*}
  exits 1 shakedown fuzz --config "$fixtures/faulty-cc -O0" --seed 1 --cases 200 --out "$FAULT" --json
  json ".checks == 200 and .not_run == 0 and [.findings[].kind] == [\"${row#*:}\"] and .findings[0].hits > 1"
  repro=$(field '.findings[0].repro')
  [ "$(wc -l <"$repro/repro.c")" -le 8 ]
  exits 1 "$repro/repro.sh"
  CC=gcc-12 exits 0 "$repro/repro.sh"
  CC=no-such-cc exits 125 "$repro/repro.sh"
done
no_scratch_left
