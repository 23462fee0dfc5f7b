#!/usr/bin/env bash
# When files cannot grow, the campaign stops with an error, and then goes on with nothing counted twice.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

campaign=(shakedown fuzz --config 'gcc-12 -O0' --seed 1 --json)
exits 0 "${campaign[@]}" --cases 100
limited() (trap '' XFSZ && ulimit -f 40 && "$@")
exits 2 limited "${campaign[@]}" --cases 300
says 'cannot write'
exits 0 "${campaign[@]}" --cases 300
json '.cases == 300 and .checks == 300 and .not_run == 0'
