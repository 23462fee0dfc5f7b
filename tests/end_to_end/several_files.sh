#!/usr/bin/env bash
# Under -flto a case lies in two files, and a fault that needs both keeps both.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown fuzz --config 'gcc-12 -O1 -flto' --seed 1 --cases 100 --out sound --json
json '.checks == 100'

cat >lto-cc <<END
#!/bin/sh
[ ! -e second.c ] || export FAULT=crash
exec "$fixtures/faulty-cc" "\$@"
END
chmod +x lto-cc
exits 1 shakedown fuzz --config './lto-cc -O0 -flto' --seed 1 --cases 200 --json
json '.not_run == 0 and [.findings[].kind] == ["compiler-crash"]'
repro=$(field '.findings[0].repro')
[ -e "$repro/second.c" ]
exits 1 "$repro/repro.sh"
