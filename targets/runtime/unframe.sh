#!/bin/sh
# Runs an emulator, whose serial line carries a program's output and exit status in frames, and passes those on.
"$@" 2>&1 </dev/null | LC_ALL=C awk '
  function byte(at) { return 16 * index("123456789abcdef", substr($0, at, 1)) + index("123456789abcdef", substr($0, at + 1, 1)) }
  match($0, /@[OXFS][0-9a-f]+;/) {
    $0 = substr($0, RSTART + 1, RLENGTH - 6)
    if (/^O/) for (at = 4; at < length($0); at += 2) printf "%c", byte(at)
    else { status = /^X/ ? byte(4) : /^F/ ? 139 : 125; ended = 1 }
  }
  END { exit ended ? status : 139 }'
