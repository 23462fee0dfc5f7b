#!/usr/bin/env bash
# The volatile and abi generators report a failure that shows only when a file has several cases.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

cat >batch-cc <<'END'
#!/bin/sh
# Has the fault $FAULT on a source that defines or calls the main functions of two cases.
case " $* " in *" -E "*) exec gcc-12 "$@" ;; esac
# The volatile fault becomes unconditional once triage has the batch, since a reduction under Valgrind that must keep
# two cases takes minutes.
[ -e "$0.$FAULT" ] && exec gcc-12 -Dvolatile= "$@"
for word; do
  case $word in driver.c) ;; *.c)
    [ "$(grep -os 'c[0-9]*_main' "$word" | sort -u | wc -l)" -ge 2 ] || continue
    case $FAULT in
    crash) echo 'cc1: internal compiler error: in merge, at planted.cc:1' >&2 && exit 4 ;;
    volatile)
      grep -q sd_watched_case "$word" && touch "$0.$FAULT"
      exec gcc-12 -Dvolatile= "$@" ;;
    abi) exec gcc-12 -D'return=return 1 |' "$@" ;;
    esac ;;
  esac
done
exec gcc-12 "$@"
END
chmod +x batch-cc

for row in volatile:crash:compiler-crash abi:crash:compiler-crash volatile:volatile:wrong-code abi:abi:wrong-code; do
  IFS=: read -r generator FAULT kind <<<"$row"
  export FAULT
  exits 1 shakedown fuzz --generator "$generator" --config './batch-cc -O1' --seed 1 --cases 4 --out "$generator-$FAULT" --json
  json ".checks == 4 and .waiting == 0 and [.findings[].kind] == [\"$kind\"]"
  repro=$(field '.findings[0].repro')
  exits 1 "$repro/repro.sh"
  CC=gcc-12 exits 0 "$repro/repro.sh"
done
