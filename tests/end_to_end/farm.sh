#!/usr/bin/env bash
# Who gets which work on a farm, suites and benchmarks there, and a server that has lost its store.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=tests/end_to_end/farm.bash
. "$root/tests/end_to_end/farm.bash"

PATH=$fixtures:$PATH
exits 2 shakedown fuzz --farm "$farm"
says 'no NATS server answers'
start_server
on_farm=(--farm "$farm" --farm-patience 1s --farm-deadline 3s --json)
start_worker plain --compiler gcc-12 --compiler faulty-cc --target host
start_worker cross --compiler gcc --target aarch64 --allow-commands

exits 2 shakedown fuzz "${on_farm[@]}" --config 'clang-22 -O2'
says 'no worker at work has clang-22 for host'
exits 2 shakedown fuzz "${on_farm[@]}" --config "gcc-12 -wrapper $work/made"
says 'with --allow-commands'
exits 2 shakedown fuzz "${on_farm[@]}" --config 'gcc-12 -fno-such-flag'
says 'on the worker plain' && says 'fno-such-flag'

# The suite travels, with what it includes from outside, and in spite of a link that leads back.
mkdir suite
ln -s . suite/self
echo '#define ZERO 0' >zero.h
printf '#include "../zero.h"\nint main(void) { return ZERO; }\n' >suite/far.c
echo 'int main(void) { return 1; }' >suite/fails.c
printf 'like = "far"\nbefore = "true"\n' >suite/steps.toml
exits 2 shakedown run suite "${on_farm[@]}" --config gcc-12 --out host
json '.passed == 1 and .failed == 1 and .not_run == 1 and (.results[1].detail | contains("--allow-commands"))'
exits 1 shakedown run suite "${on_farm[@]}" --config gcc --target aarch64 --out cross
json '.passed == 2 and .failed == 1 and .findings == []'

exits 1 shakedown bench "${on_farm[@]}" --base 'gcc-12 -Os' --new 'gcc-12 -O0' --workload sort --metric size
json '.regressions[0].workload == "sort"'

exits 0 shakedown workers --farm "$farm" --take-out plain
says 'plain: taken out'
exits 2 shakedown fuzz "${on_farm[@]}" --config gcc-12
says 'no worker at work'

# A worker whose compiler has lost its licence leaves the rotation, and its bundles go to another.
cat >unlicensed <<'EOF'
#!/bin/sh
! grep -qs '^void c[0-9]*_f' ./*.c || grep -qs as_the_data_model_says ./*.c || { echo 'License checkout failed' >&2 && exit 1; }
exec gcc-12 "$@"
EOF
chmod +x unlicensed
REAL_CC=$PWD/unlicensed start_worker broken --compiler faulty-cc --target host
start coordinator shakedown fuzz --farm "$farm" --farm-deadline 3s --farm-tries 9 --config faulty-cc --cases 400 --seed 1 --json
await logged coordinator 'the worker broken has left the rotation: it keeps failing'
stop server KILL && rm -r "$work/nats" && start_server
ended coordinator
jq -e '.checks == 400 and .not_run == 0' "$work/coordinator.out"
stop broken TERM
worker_is broken true && fail 'a worker that has ended is still listed'

# A bundle that never returns is not run, and that is an error.
exits 0 shakedown workers --farm "$farm" --take-out plain
FAULT='sleep' start_worker doomed --compiler faulty-cc --target host
start coordinator shakedown fuzz --farm "$farm" --farm-deadline 3s --farm-tries 1 --config faulty-cc --cases 100 --seed 1 --out lost
await logged coordinator 'faulty-cc' && sleep 3 && await worker_is doomed '.busy == 1'
stop doomed KILL
exits 0 shakedown workers --farm "$farm" --put-back plain
ended coordinator && fail 'it passed'
logged coordinator 'its tries on the farm returned nothing'
