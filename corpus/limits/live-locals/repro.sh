#!/bin/sh
# compiler-hang: exits 1 while the fault shows, 0 once it is fixed, and 125 if it cannot tell.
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

# repro.c is four times the size of smaller.c. Each try must show it, since one could be noise.
for _ in 1 2 3; do
  for name in smaller repro; do
    cp $name.c sized.c
    # shellcheck disable=SC3045 # every shell has -t
    (ulimit -t 10 && env time -f '%U %S' -o $name.time timeout -k 1 600 "$@" -w -O1 sized.c -c) >log 2>&1
    status=$?
    [ $name = repro ] || [ "$status" = 0 ] || exit 125
  done
  tail -qn 1 smaller.time repro.time | awk '{ took[NR] = $1 + $2 } END {
    print "CPU seconds: " took[1] ", and at four times the size " took[2]
    exit took[2] < 7 * took[1] || took[2] < 0.5
  }' && continue
  [ "$status" = 0 ] && exit 0
  exit 125
done
exit 1
