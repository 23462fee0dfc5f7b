#!/usr/bin/env bash
# A nightly job exits 0 on known findings, and hears when one is fixed.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

export FAULT=crash
night=(shakedown fuzz --config "$fixtures/faulty-cc -O0" --cases 100 --json)
exits 1 "${night[@]}" --seed 1 --out first
exits 1 shakedown findings first --save known.json
exits 0 "${night[@]}" --seed 2 --out second --known known.json
json '[.findings[].known] == [true] and .known_but_fixed == []'
FAULT=wrong exits 1 "${night[@]}" --seed 1 --out third --known known.json
json '[.findings[].known] == [false] and (.known_but_fixed | length) == 1'
echo '[]' >known.json
exits 2 "${night[@]}" --known known.json
says "is not a file from 'shakedown findings --save'"
