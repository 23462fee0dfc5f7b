#!/usr/bin/env bash
# Our own suite passes, but for the failures that it knows, and it can tell a faulty compiler.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

run() { shakedown run "$root/corpus" --no-reduce --json "$@"; }
exits 0 run --config 'gcc-12 -O2'
json '.passed >= 150 and .known_failures > 0 and ([.results[] | select(.status == "skipped") | .detail] | unique) == ["it needs _BitInt"]'
tests=$(field .cases)

# Each view has every test.
for top in everything compiler; do
  [ "$(shakedown run "$root/corpus" --concept "$top" --list | wc -l)" = "$tests" ] || fail "the concept $top lacks a test"
done

exits 0 run --concept conversions --target s390x --config gcc
json '.passed == .cases'
exits 1 run --concept conversions --config "$fixtures/miscompiling-cc -DPLANT=cvttsd2sil:cvtsd2sil"
json '.failed > 0 and .passed > 0'
