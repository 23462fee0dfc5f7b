#!/usr/bin/env bash
# A failure of the environment is an error and no finding; a fault that needs company is still a finding.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

FAULT=licence exits 2 shakedown fuzz --config "$fixtures/faulty-cc -O0" --seed 1 --cases 100 --json
json '.findings == [] and .not_run > 0 and .checks + .not_run == 100'
says 'no licence'

FAULT=company exits 1 shakedown fuzz --config "$fixtures/faulty-cc -O0" --seed 180 --cases 10 --out company --json
json '[.findings[].kind] == ["compiler-crash"]'
