#!/bin/sh
# Runs a static binary under Valgrind, and then prints how often it made each kind of access to the variables with
# sd_watched in their names, as in "read 2 at 4 of 8: 3": three reads of 2 bytes, 4 bytes into a variable of 8.
# It is a script so that a repro directory can include it. The counts are part of the output, so they need no oracle.
# Valgrind's own optimiser is off, as it would drop a read whose value is not used.
valgrind -q --tool=lackey --basic-counts=no --trace-mem=yes --vex-iropt-level=0 --vex-guest-max-insns=1 \
  --log-file=trace "$@"
status=$?
# It fails on an instruction that it does not know.
if grep -q '^host stacktrace' trace; then kill -s ILL $$; fi
{ nm --target=default -S -t d "$1" && grep '^ [LSM] ' trace; } | LC_ALL=C awk -F '[ ,]' '
  $4 ~ /sd_watched/ {
    for (at = 0; at < $2 + 0; at++) {
      address = sprintf("%08x", $1 + at)
      place[address] = " at " at " of " ($2 + 0) ":"
      owner[address] = match($4, /^c[0-9]+_/) ? substr($4, 1, RLENGTH) : ""
    }
  }
  $1 == "" && $3 in place {
    if ($2 != "S") count[owner[$3] "read " $4 place[$3]]++
    if ($2 != "L") count[owner[$3] "write " $4 place[$3]]++
  }
  END { for (access in count) print access, count[access] }' | LC_ALL=C sort
if [ "$status" -gt 128 ]; then kill -s "$(kill -l "$status")" $$; fi
exit "$status"
