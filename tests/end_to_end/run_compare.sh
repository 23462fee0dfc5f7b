#!/usr/bin/env bash
# A comparison of two runs lists every test that newly fails, and claims nothing about results that it lacks.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

write_test() { echo "int main(void) { return $2; }" >"suite/$1.c"; }
run=(shakedown run suite --target host --no-reduce --out out)
mkdir suite
for name in passed not-run; do write_test "$name" 0; done
for name in skipped known-failure failed; do write_test "$name" 1; done
echo 'skip = "not yet"' >suite/skipped.toml
echo 'known_failures = ["*"]' >suite/known-failure.toml
exits 1 "${run[@]}" --config gcc-12
sqlite3 out/campaign.db "UPDATE results SET status = 'not-run' WHERE test = 'not-run'"

# Each test is named after its status in run 1.
rm suite/*.toml
for name in passed not-run absent; do write_test "$name" 1; done
exits 1 "${run[@]}" --config gcc-12
exits 1 shakedown results out --compare 1 --json
json '[.newly_failing[].test] == ["absent", "known-failure", "not-run", "passed", "skipped"]'
json 'all(.newly_failing[]; .status_before == .test) and .newly_passing == [] and .not_run == 0'
exits 1 shakedown results out --compare 1
says 'suite/skipped under gcc-12 (was skipped)'
exits 0 shakedown results out --compare 2
exits 2 shakedown results out --run 1 --compare 2 --json
json '.not_run == 1 and .newly_failing == [] and [.newly_passing[].test] == ["passed"]'

exits 1 "${run[@]}" --config 'gcc-12 -O1' --test failed
exits 2 shakedown results out --compare previous
says 'share no config'
