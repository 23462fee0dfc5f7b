#!/usr/bin/env bash
# An output option replaces its own earlier output, and no other file.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

# assert_preserved FILE ARGUMENT...: shakedown refuses FILE as its last argument, and leaves it unchanged.
assert_preserved() {
  cp "$1" "$work/original"
  exits 2 shakedown "${@:2}" "$1"
  says 'cannot write'
  cmp "$1" "$work/original"
}

mkdir suite corpus
echo 'int main(void) { return 0; }' | tee suite/a.c >suite/passes.c
echo '#define UNUSED' >suite/a.h
: >suite/empty.c
echo '<testsuites/>' >suite/expected.xml
printf '[[test]]\nid = "b"\nsources = ["a.c", "empty.c"]\noutput_file = "expected.xml"\n' >suite/suite.toml
ln -s suite/a.c link.xml
run=(run suite --test passes --config gcc-12 --target host --out out)
bench=(bench --base gcc-12 --new gcc-12 --workload suite/a.c --metric size --out out)
mkdir old
sqlite3 old/campaign.db <"$fixtures/released/campaign-1.sql"
id=$(sqlite3 old/campaign.db 'SELECT id FROM findings')

for _ in 1 2; do
  exits 0 shakedown "${run[@]}" --junit suite/junit.xml
  exits 0 shakedown "${run[@]}" --ctest tests.cmake
  exits 0 shakedown results out --junit out/junit.xml
  exits 0 shakedown "${bench[@]}" --csv r.csv --html r.html
  exits 0 shakedown repro old "$id" --zip repro.zip
  exits 0 shakedown gen --seed 1 --cases 1 -o corpus/t.c
done
shakedown results out --junit /dev/stdout | grep -c '<testsuites>' >/dev/null

for file in suite/{a.c,a.h,empty.c,expected.xml,suite.toml} link.xml out/campaign.db; do
  assert_preserved "$file" "${run[@]}" --junit
  assert_preserved "$file" "${run[@]}" --ctest
  assert_preserved "$file" results out --junit
done
for file in suite/a.c old/campaign.db; do
  assert_preserved "$file" "${bench[@]}" --csv
  assert_preserved "$file" bench --history --out out --html
  assert_preserved "$file" repro old "$id" --zip
  assert_preserved "$file" gen --cases 1 -o
done
assert_preserved corpus/t.c gen --generator random --cases 1 --corpus corpus -o
exits 2 shakedown "${bench[@]}" --csv both --html ./both
[ ! -e both ]

# The database does not exist yet.
mkdir new
exits 2 shakedown run suite --config gcc-12 --out new --junit new/campaign.db
[ ! -e new/campaign.db ]
