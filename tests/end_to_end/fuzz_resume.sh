#!/usr/bin/env bash
# A campaign is the same at any number of jobs, and however often it is killed.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

export FAULT=wrong
cp "$fixtures/faulty-cc" .
campaign=(shakedown fuzz --config './faulty-cc -O0' --config 'gcc-12 -O0' --seed 5 --cases 900 --json)
essence='[.cases, .checks, [.findings[] | [.id, .hits]]]'
exits 1 "${campaign[@]}" --jobs 1 --out steady
steady=$(field "$essence")

has_cases() { [ "$(shakedown findings "$1" --json 2>/dev/null | jq .cases)" -ge "$2" ] 2>/dev/null; }
for stop in KILL:100 TERM:400; do
  "${campaign[@]}" --jobs 3 --out rough >/dev/null 2>&1 &
  await has_cases rough "${stop#*:}"
  kill "-${stop%:*}" $! || true
  wait $! || true
  await no_scratch_left
done
exits 1 "${campaign[@]}" --jobs 2 --out rough
[ "$(field "$essence")" = "$steady" ]
exits 2 shakedown fuzz --config 'gcc-12 -O0' --seed 6 --out rough
says 'has the seed 5'

exits 1 shakedown findings rough --json
id=$(field '.findings[0].id')
exits 0 shakedown repro rough "${id:0:4}" --zip r.zip
unzip -q r.zip
exits 1 "$id/repro.sh"

printf '#!/bin/sh\nexec gcc-12 "$@"\n' >faulty-cc
exits 0 "${campaign[@]}" --out rough
json '[.findings[].state] == ["fixed"]'

shakedown fuzz --config 'gcc-12 -O0' --time 2m --jobs 1 --out busy >/dev/null 2>&1 &
await has_cases busy 100
exits 2 shakedown fuzz --config 'gcc-12 -O0' --cases 1 --out busy
says 'another shakedown is running'
kill $!
wait $! || true
