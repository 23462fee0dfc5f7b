#!/usr/bin/env bash
# A project is harvested, changed and harvested again, and the user decides on each change.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

mkdir -p 'my project/include' 'my project/build'
echo 'int clamp(int); long widen(int);' >'my project/include/own.h'
printf '\xef\xbb\xbf#include "own.h"\r\nint clamp(int x) {\r\n  return x > LIMIT ? LIMIT : x;\r\n}\r\n' >'my project/clamp.c'
cat >'my project/scale.c' <<'END'
#include "own.h"
unsigned long scale(int x) { return (unsigned long)clamp(x) << 24; }
int sign(int x) { return x < 0 ? -1 : 1; }
END
jq -n '[{directory: ".", file: "../clamp.c", command: "arm-gcc -mthumb -I ../include -DLIMIT=900 -c ../clamp.c"},
        {directory: ".", file: "../scale.c", arguments: ["cc", "-I../include", "-c", "../scale.c"]}]' \
  >'my project/build/compile_commands.json'
harvest() { shakedown harvest 'my project/build' --real clamp --out 'my project/suite' --json "$@"; }
decide() { shakedown harvest --out 'my project/suite' --json "$@"; }
run() { shakedown run 'my project/suite' --no-reduce --out "$work/runs" --json "$@"; }

exits 0 harvest
json '.tested == 3 and .covered == .branches and all(.functions[]; .parameters == [])'
exits 0 run --target i686 --config 'gcc-12 -O2'
json '.passed == 2 and .skipped == 1'
says 'a difference of type sizes, not a miscompile: sizeof(long) is 4 here, and was 8'

sed -i 's/-1 : 1/-1 : 2/; s/<< 24/<< 23/' 'my project/scale.c'
exits 0 harvest --function sign --function scale
json '[.changes[].function] | unique == ["scale", "sign"]'
json 'any(.changes[]; .difference == ["- SD_CHECK_EQUAL(result, 1);", "+ SD_CHECK_EQUAL(result, 2);"])'
exits 0 decide --refute "$(field '[.changes[] | select(.function == "sign")][0].id')" --accept all
json '(.changes | length) == 1 and .changes[0].refuted'
exits 1 run --config gcc-12
json '.passed == 2 and .failed == 1'
exits 2 decide --accept nothing
says "no change belongs to a case or a function named 'nothing'"

# Put right, the refuted case holds again, and those that were accepted are changes.
sed -i 's/-1 : 2/-1 : 1/' 'my project/scale.c'
exits 0 harvest --function sign
json '(.changes | length) > 0 and all(.changes[]; .refuted | not)'
exits 0 decide --accept sign
mv 'my project' moved
exits 0 shakedown run moved/suite --config 'clang-22 -O2' --out runs --json
json '.passed == 3'

# A record in the released format keeps all its fields when it is rewritten, and its cases still apply.
mkdir -p released/clamp
touch released/sd_test.h
cp "$fixtures/released/harvest-1.json" released/clamp/harvest.json
exits 0 shakedown harvest --out released --refute clamp
# shellcheck disable=SC2016 # jq expands it
exits 0 jq --slurpfile stored "$fixtures/released/harvest-1.json" \
  'del(.ignored_flags) | .functions.clamp.changes[0].is_refuted = false | . == $stored[0]' released/clamp/harvest.json
json .
cat >clamp.c <<'END'
int limit, report(int);
long clamp(int x) { return x > limit ? report(x) : x; }
int shift(int x) { return 1 << x; }
END
exits 0 shakedown harvest clamp.c --extras 0 --time 1s --out released --json
json '.cases == 3 and .changes == []'

# An edited test is kept, and an unedited one leaves no copy.
echo 'int get_twice(int value) { return value > 0 && value < 100 ? 2 * value : 0; }' >twice.c
exits 0 shakedown harvest twice.c --out edited
exits 0 shakedown harvest twice.c --out edited
[ -z "$(find edited -name '*.edited')" ]
echo '/* my own check */' >>edited/twice/test_get_twice.c
exits 0 shakedown harvest twice.c --out edited
grep -q 'my own check' edited/twice/test_get_twice.c.edited
