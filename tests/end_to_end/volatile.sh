#!/usr/bin/env bash
# A volatile access that is dropped, merged or repeated is a finding, though every value is right.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown fuzz --generator volatile --config 'gcc-12 -O0' --config 'clang-22 -O0' --seed 1 --cases 100 --out sound --json
json '.checks == 200'

cat >careless-cc <<'END'
#!/bin/sh
case " $* " in *" -E "*) exec gcc-12 "$@" ;; esac
exec gcc-12 -Dvolatile= "$@"
END
chmod +x careless-cc
cat >t.c <<'END'
volatile short sd_watched_port[2];
int total;
int main(void) {
  total = sd_watched_port[0];
  sd_watched_port[1] = 1;
  sd_watched_port[1] = 2;
}
END
exits 0 shakedown check t.c --config 'gcc-12 -O2'
exits 1 shakedown check t.c --config './careless-cc -O2' --json
exits 1 "$(field '.findings[0].repro')/repro.sh"
says 'write 2 at 2 of 4: 2'
CC=gcc-12 exits 0 shakedown-check/*/repro.sh

# A real one: GCC 12 moves a store out of this loop, and repeats it.
echo 'int a; volatile int sd_watched; int main(void) { for (; sd_watched >= 0; --sd_watched) a = 0; }' >lim.c
exits 0 shakedown reduce lim.c --bad 'gcc-12 -O2' -o small.c
says 'tree-lim'

# What Valgrind cannot run has no verdict.
echo 'volatile int sd_watched; int main(void) { __asm__(".byte 0x62, 0xf1, 0x7d, 0x48, 0xef, 0xc0"); }' >wide.c
exits 2 shakedown check wide.c --config gcc-12
says 'illegal instruction'

exits 2 shakedown fuzz --generator volatile --config 'gcc-12 -O2 -s' --cases 2 --out stripped --json
json '.findings == [] and .checks == 0'
says 'without symbols'

exits 2 shakedown fuzz --generator volatile --target aarch64
says 'it needs the host'
