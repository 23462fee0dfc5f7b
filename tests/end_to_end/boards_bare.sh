#!/usr/bin/env bash
# Boards with no operating system: one behind a GDB stub, and one that is flashed and answers on a serial line.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=tests/end_to_end/boards.bash
. "$root/tests/end_to_end/boards.bash"

qemu_board probe -serial null
port=$(qemu_board wired -serial pty | grep -o '/dev/pts/[0-9]*')
# A flasher that now and then has the board restart in mid-run, or flips a bit of what it prints.
cat >flash <<END
#!/bin/sh
echo >>flashes
case \$((\$(wc -l <flashes) % 5)) in
2) trouble='set var *(char *)((char *)&sd_frame + 5) ^= 1' ;;
4) trouble='monitor system_reset' ;;
esac
[ -e noisy ] || trouble=
exec gdb-multiarch -nx -q -batch -ex 'target remote $work/wired.gdb' -ex load -ex 'monitor system_reset' \\
  -ex 'break *sd_send' -ex continue -ex 'set \$pc = \$pc' -ex continue -ex "\$trouble" -ex delete -ex detach "\$1"
END
chmod +x flash
printf 'like = "cortex-m3"\nrunner = ""\n' >my-board.toml
cat >boards.toml <<END
locks = "$work"
[[device]]
name = "probe"
target = "my-board.toml"
tags = "gdb"
gdb = "$work/probe.gdb"
gdb_reset = "monitor system_reset"
[[device]]
name = "wired"
target = "my-board.toml"
tags = "serial"
flash = "./flash {elf}"
serial = "$port"
END
exits 2 shakedown fuzz --target my-board.toml
says 'has no emulator'

for tag in gdb serial; do
  exits 0 shakedown fuzz --devices boards.toml --device-tag $tag --config 'gcc -O1' --seed 1 --cases 200 --out $tag --json
  json '.checks == 200'
done
[ "$(wc -l <flashes)" = 3 ] # the probe, and a hundred cases in each flash
touch noisy
exits 0 shakedown fuzz --devices boards.toml --device-tag serial --config 'gcc -O1' --seed 1 --cases 300 --out noise --json
json '.checks == 300 and .findings == []'
[ "$(wc -l <flashes)" -gt 7 ]
rm noisy

# With no emulator, the repro runs on the boards.
export REAL_CC=arm-none-eabi-gcc FAULT=wrong
printf '#include <stdio.h>\nint x = 5;\nint main(void) { printf("%%d\\n", __builtin_clz(x)); }\n' >t.c
exits 1 shakedown check t.c --devices boards.toml --config "$fixtures/faulty-cc -O0" --json
repro=$(field '.findings[0].repro')
exits 1 "$repro/repro.sh"
CC=arm-none-eabi-gcc exits 0 "$repro/repro.sh"
kill "$(cat "$work/probe.pid")" "$(cat "$work/wired.pid")"
exits 125 "$repro/repro.sh"
