#!/bin/sh
# compiler-crash: exits 1 while the fault shows, 0 once it is fixed, and 125 if it cannot tell.
# Set CC to try another compiler; `git bisect run` takes this script as it is.
here=$(cd "$(dirname "$0")" && pwd) || exit 125
if [ -z "${CC:-}" ]; then
  set -- gcc-12
elif [ -x "$CC" ] && [ -f "$CC" ]; then
  set -- "$(cd "$(dirname "$CC")" && pwd)/$(basename "$CC")"
else
  # shellcheck disable=SC2086 # CC may hold flags too
  set -- $CC
fi
work=$(mktemp -d) || exit 125
trap 'rm -rf "$work"' EXIT
cp "$here"/repro.c "$here"/smaller.c "$work" && cd "$work" || exit 125
export LC_ALL=C TMPDIR="$work"
timeout -k 1 300 "$@" -w smaller.c -c || exit 125

{ timeout -k 1 300 "$@" -w repro.c -c 2>&1; echo $? >status; } | head -c 1000000 >log
status=$(cat status)
[ "$status" = 0 ] || head -n 20 log
[ "$status" = 0 ] && echo 'it compiles' && exit 0
if [ "$status" -gt 127 ] || grep -qE 'internal compiler error|PLEASE submit' log; then exit 1; fi
if [ "$status" -gt 127 ] || grep -qE 'internal compiler error|PLEASE submit' log; then exit 125; fi
[ "$status" -lt 124 ] && echo 'it is diagnosed' && exit 0
exit 125
