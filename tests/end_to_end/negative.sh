#!/usr/bin/env bash
# A missing diagnostic is a finding, and so is a crash in its place.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

# Every rule once. Flags that hide diagnostics or change the language are left out.
rules=$(grep -c 'clause =' "$root/generators/data/violations.toml")
exits 0 shakedown fuzz --generator negative --config 'gcc-12 -w -fms-extensions' --seed 2 --cases "$rules" --out sound --json
json ".checks == $rules"

cat >lax-cc <<'END'
#!/bin/sh
exec gcc-12 "$@" -Wno-implicit-function-declaration
END
cat >touchy-cc <<'END'
#!/bin/sh
gcc-12 "$@" || { echo 'cc1: internal compiler error: in recover, at planted.cc:1' >&2 && exit 4; }
END
chmod +x lax-cc touchy-cc
fuzz() { shakedown fuzz --generator negative --config "./$1-cc" --seed 1 --cases 10 --out "$1" --json; }
# finds KIND: there is one such finding, and its script tells a sound compiler from a broken one.
finds() {
  json "[.findings[].kind] == [\"$1\"]"
  repro=$(field '.findings[0].repro')
  exits 1 "$repro/repro.sh"
  CC=clang-22 exits 0 "$repro/repro.sh"
  CC=false exits 125 "$repro/repro.sh"
}

exits 1 fuzz touchy
json '.findings[0].hits == 10'
finds compiler-crash

exits 1 fuzz lax
finds accepts-invalid
grep -q 'C11 6.5.1p2' "$repro/report.md"
[ "$(wc -l <"$repro/repro.c")" -le 5 ]
sed -i 's/-Wno-.*//' lax-cc
exits 0 fuzz lax
json '.findings[0].state == "fixed"'

exits 2 shakedown gen --generator negative
says 'cannot check themselves'
