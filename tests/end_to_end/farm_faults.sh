#!/usr/bin/env bash
# While workers die and freeze, and the server and the coordinator restart, a campaign ends as it does on one machine.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=tests/end_to_end/farm.bash
. "$root/tests/end_to_end/farm.bash"

PATH=$fixtures:$PATH
export FAULT=wrong
campaign=(shakedown fuzz --config 'faulty-cc -O0' --config 'gcc-12 -O0' --seed 3 --cases 1500 --json)
essence='[.cases, .checks, .not_run, .waiting, .configs, (.findings | map(del(.repro)))]'
exits 1 "${campaign[@]}" --out alone
field "$essence" >alone.json
json '.findings[0].hits > 10'

start_server
for name in killed frozen steady; do start_worker $name --compiler faulty-cc --compiler gcc-12 --target host; done
campaign+=(--out shared --farm "$farm" --farm-deadline 4s)
has_cases() { [ "$(shakedown findings shared --json 2>/dev/null | jq '.cases // 0' || true)" -ge "$1" ] 2>/dev/null; }
start coordinator "${campaign[@]}"
await has_cases 100
await worker_is killed '.busy == 1' && stop killed KILL
await worker_is frozen '.busy == 1' && signal frozen STOP
await has_cases 300
stop server KILL && start_server
await has_cases 500
stop coordinator KILL
has_cases 1500 && fail 'it ended before its coordinator was killed'
signal frozen CONT
exits 1 "${campaign[@]}"
says 'going on from case'
field "$essence" | diff alone.json -
diff -r alone/findings shared/findings
await worker_is frozen '.done > 0'
