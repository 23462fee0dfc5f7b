#!/usr/bin/env bash
# Configs for C++, calls that new compilers invent, flags that select a compiler, and traps under QEMU.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

cpp_config='clang++-22 -std=c++20 -O1'
exits 0 shakedown fuzz --config "$cpp_config" --config 'g++ -std=c++23' --seed 1 --cases 10 --out cpp --json
json '.checks == 20'
mkdir suite
cp "$fixtures/verdicts/standard-flag.cpp" suite
echo 'int main(void) { return 0; }' >suite/plain.c
exits 0 shakedown run suite --config "$cpp_config" --config 'clang-22 -std=c++20' --config 'gcc -std=c11 -pedantic-errors' --out runs --json
json '.passed == 6'
exits 0 shakedown bench --base "$cpp_config" --new "$cpp_config -g" --workload sort --metric size --out sizes
# Only Clang's UBSan reports this, so Clang must remain the guard.
echo 'consteval int get_one() { return 1; } int main() { char *null = nullptr; return null + get_one() == nullptr; }' >offset.cpp
exits 2 shakedown check offset.cpp --config 'g++ -std=c++20' --json
json '.program_faults != []'

cat >length.c <<'END'
int text[] = {1, 2, 3, 0};
__attribute__((noinline)) int get_length(int *start) {
  int *end = start;
  while (*end)
    end++;
  return end - start;
}
int main(void) { return get_length(text) - 3; }
END
clang-22 -O2 -S length.c
grep -q wcslen length.s
exits 0 shakedown check length.c --config 'clang-22 -O2' --target cortex-m3
# Any other call into the C library is no link failure: the case is linked with that library.
cat >inventing-cc <<'END'
#!/bin/sh
case " $* " in *" -E "*) exec gcc-12 "$@" ;; esac
exec gcc-12 "$@" -D'__builtin_clz(x)=({ extern int getpid(void); getpid(), __builtin_clz(x); })'
END
chmod +x inventing-cc
exits 0 shakedown fuzz --config './inventing-cc -O0' --seed 1 --cases 40 --out invented --json
json '.checks == 40 and .not_run == 0'

# With -B, this gcc-12 gets a faulty assembler. No other compiler may get that flag.
echo 'volatile int a = -8; int main(void) { return a >> 1 != -4; }' >shift.c
PLANT=sarl:shrl exits 0 shakedown reduce shift.c --bad "gcc-12 -O1 -B $fixtures/planted/" --json
json '.findings[0].affected == ["gcc-12"] and all(.findings[0].flags[]; . != "-B")'
PLANT=sarl:shrl exits 1 shift-reduced-repro/repro.sh
PLANT=sarl:shrl CC=gcc-12 exits 0 shift-reduced-repro/repro.sh

echo 'volatile int bits = 8; int main(void) { return __builtin_clz(bits) - 28; }' >trap.c
for target in armv7:arm-linux-gnueabi i686:i686-linux-gnu s390x:s390x-linux-gnu; do
  cat >trapping-cc <<END
#!/bin/sh
case " \$* " in *" -E "*) exec ${target#*:}-gcc "\$@" ;; esac
exec ${target#*:}-gcc "\$@" -D'__builtin_clz(x)=(__builtin_trap(), 0)'
END
  chmod +x trapping-cc
  exits 1 shakedown check trap.c --config ./trapping-cc --target "${target%:*}" --json
  json '[.findings[].kind] == ["run-crash"]'
done
