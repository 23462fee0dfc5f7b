#!/usr/bin/env bash
# A guided campaign is the same at any number of jobs and across a stop, and its mutants are sound.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

campaign=(shakedown fuzz --config 'gcc-12 -O0' --guide --seed 1 --json)
lessons() { sqlite3 "$1/campaign.db" 'SELECT hex(cbor) FROM lessons ORDER BY bundle' | cksum; }
exits 0 "${campaign[@]}" --cases 2200 --jobs 2 --out whole
json '.checks == 2200 and .run.traits > 1000'
exits 0 "${campaign[@]}" --cases 1900 --jobs 1 --out parts
exits 0 "${campaign[@]}" --cases 2200 --jobs 1 --out parts
# In a build for libFuzzer, its mutator draws on the values that the process has compared, addresses among them.
[ -n "${TRACES_COMPARISONS:-}" ] || [ "$(lessons whole)" = "$(lessons parts)" ]
exits 0 shakedown fuzz --config 'clang-22 -O2' --guide --seed 1 --cases 30 --out clang --json
json '.run.traits > 100'
