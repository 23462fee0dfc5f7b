#!/usr/bin/env bash
# A suite survives concurrent harvests and kill -9, and harvest answers SIGINT promptly.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

mkdir one two
echo 'int first(int x) { return x > 0 ? 1 : 2; }' >one/code.c
echo 'int second(int x) { return x > 0 ? 3 : 4; }' >two/code.c

# Both processes have read the empty suite, and are waiting for its lock, before either writes.
mkdir suite
exec {lock}<suite
flock "$lock"
pids=()
for directory in one two one; do
  shakedown harvest "$directory/code.c" --time 1s --out suite >/dev/null 2>"log-${#pids[@]}" {lock}<&- &
  pids+=($!)
done
for index in 0 1 2; do
  await grep -qs 'waiting for another harvest' "log-$index"
done

# The wait for the lock, like Z3 and Clang's parser, does not poll for signals.
kill -INT "${pids[2]}"
has_exited() { ! kill -0 "$1" 2>/dev/null; }
start_time=$SECONDS
await has_exited "${pids[2]}"
[ $((SECONDS - start_time)) -lt 10 ] || fail 'SIGINT took 10 s or more'
exits 2 wait "${pids[2]}"

exec {lock}<&-
wait "${pids[0]}"
wait "${pids[1]}"
exits 0 shakedown harvest --out suite --json
json '[.functions[] | select(.cases > 0) | .name] | sort == ["first", "second"]'
[ "$(grep -c '^## ' suite/report.md)" = 2 ] || fail 'the report lacks a file'

# The states that kill -9 leaves before the first sd_test.h, and before the first harvest.json.
mkdir -p killed-early killed-later/code
cp suite/sd_calls.h killed-early
touch killed-early/sd_hardware.c.part killed-later/code/harvest.json.part
cp suite/sd_* killed-later
for directory in killed-early killed-later; do
  exits 0 shakedown harvest one/code.c --time 1s --out $directory
  [ -f $directory/code/test_first.c ] || fail "$directory has no test"
  [ -z "$(find $directory -name '*.part')" ] || fail "$directory has a temporary file"
done
await no_scratch_left
