#!/usr/bin/env bash
# simavr starts no GDB server when a program crashes, in a check or in repro.sh.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

# This shim records each bind() and makes it fail, so the test opens no port even if the protection breaks.
cat >shim.c <<END
#include <sys/stat.h>
int bind(void) { mkdir("$work/bind-called", 0700); return -1; }
END
gcc-12 -shared -fPIC shim.c -o "$work/shim.so"
export LD_PRELOAD=$work/shim.so

cat >crashing-cc <<'END'
#!/bin/sh
case " $* " in *" -E "*) exec avr-gcc "$@" ;; esac
exec avr-gcc '-D__builtin_popcount(x)=(*(volatile char *)0x7000 = 1)' "$@"
END
chmod +x crashing-cc
echo 'int main(void) { return __builtin_popcount(0); }' >t.c
./crashing-cc -mmcu=atmega2560 t.c -o t.elf
exits 0 simavr -m atmega2560 -f 16000000 t.elf
rmdir "$work/bind-called" # plain simavr does call it

exits 1 shakedown check t.c --target avr --config './crashing-cc -mmcu=atmega2560 -O0' --out repros --json
json '[.findings[].kind] == ["run-crash"]'
[ ! -e "$work/bind-called" ]
repro=$(field '.findings[0].repro')
exits 1 "$repro/repro.sh"
says 'but got 139'
[ ! -e "$work/bind-called" ]
CC=avr-gcc exits 0 "$repro/repro.sh"
