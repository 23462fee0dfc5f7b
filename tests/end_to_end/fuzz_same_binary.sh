#!/usr/bin/env bash
# A binary that another config has already made and run is not run again.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

printf '#!/bin/sh\necho >>"%s"\nexec qemu-aarch64 "$@"\n' "$work/runs" >"$work/runner"
chmod +x "$work/runner"
sed "s|^runner.*|runner = \"$work/runner\"|" "$root/targets/data/aarch64.toml" >counted.toml
exits 0 shakedown fuzz --target counted.toml --config 'gcc -O0' --config 'gcc -O0 -Wall' --config 'gcc -O1' \
  --seed 1 --cases 20 --jobs 1 --json
json '.checks == 60'
probes=3 distinct_binaries=2
[ "$(wc -l <"$work/runs")" = $((probes + distinct_binaries)) ]
