#!/usr/bin/env bash
# Each real fault in the corpus reduces to a small program that still shows it.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

while IFS=$'\t' read -r file kind target config _; do
  exits 0 shakedown reduce "$known/$file" --bad "$config" --target "$target" -o small.c --json
  json ".findings[0].kind == \"$kind\" and .reduction.tokens <= 120 and .reduction.route == \"on the program model\""
  exits 1 small-repro/repro.sh
  cmp small.c small-repro/repro.c
done < <(tail -n +2 "$known/cases.tsv")

gcc-12 -E -O2 -D_GNU_SOURCE -include stdlib.h -include math.h "$known/struct-copy-loop.c" >loop.i
exits 0 shakedown reduce loop.i --bad 'gcc-12 -O3 -g -fno-plt' --good 'gcc-12 -O2' --json
json '.reduction.pass == "tree-ldist" and .reduction.route == "on the program model" and .findings[0].flags == ["-O3"]'
grep -q 'gcc-12.*fails' loop-reduced-repro/report.md
grep -q '^# wrong-code in GCC 12' loop-reduced-repro/report.md
grep -q 'fails with .-fdbg-cnt=' loop-reduced-repro/report.md
grep -qx 'main:' loop-reduced-repro/report.md
CC=clang-22 exits 0 loop-reduced-repro/repro.sh

{ printf '\xef\xbb\xbf/* caf\xe9 */\n' && cat "$known/crossed-clamp.c"; } | sed 's/$/\r/' >'saved on Windows.c'
exits 0 shakedown reduce 'saved on Windows.c' --bad 'gcc-12 -O1' -o windows.c
exits 0 shakedown reduce "$known/crossed-clamp.c" --bad 'gcc-12 -O1' -o clean.c
cmp windows.c clean.c
