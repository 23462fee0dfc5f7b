#!/usr/bin/env bash
# The time limit includes start-up, and configs that it leaves untested are reported.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

jq -nr '"configs = " + ([range(2000) | "gcc-12 -O1 -DINDEX=\(.)"] | tojson)' >campaign.toml
exits 2 timeout 40 shakedown fuzz campaign.toml --time 1s --seed 1 --jobs 2 --out limited --json
json '.checks > 0 and (.run.interrupted | not) and (.run.untested_configs | length) > 1000'
json '[.configs[].config] + .run.untested_configs | length == 2000 and (unique | length) == 2000'

exits 2 timeout --preserve-status --signal=INT --kill-after=10 1 shakedown fuzz campaign.toml --jobs 2 --out interrupted
await no_scratch_left
