#!/bin/sh
# Prints what each function of an object file costs, a name and a number to a line.
#   cost.sh size NM OBJECT...                its bytes of code
#   cost.sh calls NM OBJECT...               1 for each function that is called but not defined
#   cost.sh instructions NM OBJECT...        its instructions executed, by the file `trace` from Cachegrind or QEMU
# With no object, `instructions` prints them for every function of the program.
# It is a script so that a repro directory can include it.
what=$1 nm=$2
shift 2
# Without a target, nm first loads every linker plugin, and with them each installed LLVM: fifty times the work.
symbols=$([ $# = 0 ] || "$nm" --target=default -S -t d "$@") || exit
case $what in
size) printf '%s\n' "$symbols" | awk '$3 ~ /^[tTwW]$/ { print $4, $2 + 0 }' ;;
calls) printf '%s\n' "$symbols" | awk '$1 == "U" { print $2, 1 }' ;;
*) printf '%s\n' "$symbols" | LC_ALL=C awk -v all=$# '
  FILENAME != "trace" { if ($3 ~ /^[tTwW]$/) own[$4]; next }
  # QEMU lists a block when it translates it, and names it each time that it runs. A long instruction takes two lines.
  $1 == "Trace" { if (listed) size[$3] = listed; listed = 0; count[$5 == "" ? "?" : $5] += size[$3]; next }
  /^0x[0-9a-f]+: / { listed += $0 !~ /:( +[0-9a-f][0-9a-f])+ *$/; next }
  /^fn=/ { name = substr($1, 4) }
  /^[0-9]+ [0-9]+$/ { count[name] += $2 }
  END { for (name in count) if (all == 0 || name in own) printf "%s %.0f\n", name, count[name] }' - trace ;;
esac
