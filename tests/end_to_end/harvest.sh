#!/usr/bin/env bash
# Harvested tests pass under good compilers, expose a real miscompile, and cover firmware.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

# With no main, nothing tells the search which input goes wrong.
sed '/^int main/,$d' "$known/rotate-count.c" >rotate.c
exits 0 shakedown harvest rotate.c --out rotate --json
json '.tested == 1 and .faults[0].what == "a shift out of range"'
exits 1 shakedown run rotate --config 'gcc-12 -O1' --config 'clang-22 -O2' --out runs --json
json '.passed == 1 and .failed == 1 and .findings[0].kind == "wrong-code"'
[ "$(wc -c <"$(field '.findings[0].repro')/repro.c")" -lt 300 ] || fail 'the repro is not reduced'

exits 0 shakedown harvest "$root/docs/examples/charger.c" --out charger --json --corpus seeds \
  --shared ticks --shared 0x40012004 --lock irq_disable:irq_enable
json '.tested == 4 and .covered == .branches and .branches == 38 and .faults == []'
json '.functions[] | select(.name == "charge_step") | .parameters | index("adc_registers at 0x40012000")'
exits 0 shakedown run charger --config 'gcc-12 -O2' --config 'clang-22 -O3' --out runs-2 --json
json '.passed >= 8 and .skipped == 0'
exits 0 shakedown gen --generator mutate --corpus seeds --seed 1 --cases 5 -o mutants.c
await no_scratch_left
