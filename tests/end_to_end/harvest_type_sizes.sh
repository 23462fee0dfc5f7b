#!/usr/bin/env bash
# On a target with other type sizes, a harvested test is skipped only if those sizes explain its failure.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

cat >code.c <<'END'
long is_independent(unsigned bits) { return __builtin_popcount(bits); }
unsigned long wraps(int mode, unsigned bits) { return mode > 0 ? 0x80000000UL * 2 : __builtin_popcount(bits); }
long overflows(int mode, unsigned bits) { return mode > 0 ? (mode | 0x40000000) * 4L : __builtin_popcount(bits); }
END
cat >miscompiling-cc <<'END'
#!/bin/sh
case " $* " in *" -E "*) exec i686-linux-gnu-gcc-12 "$@" ;; esac
exec i686-linux-gnu-gcc-12 "$@" -D'__builtin_popcount(x)=(__builtin_popcount(x) ^ 1)'
END
chmod +x miscompiling-cc
exits 0 shakedown harvest code.c --time 1s --extras 2 --out suite
exits 0 shakedown run suite --target i686 --config 'gcc-12 -O2' --out correct --json
json '.passed == 1 and .skipped == 2'
exits 1 shakedown run suite --target i686 --config './miscompiling-cc -O2' --no-reduce --out faulty --json
json '.failed == 3 and .skipped == 0'
