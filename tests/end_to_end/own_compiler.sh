#!/usr/bin/env bash
# Compilers that are neither GCC nor Clang, and target files that do not fit their compiler.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 shakedown fuzz --config tcc --seed 1 --cases 40 --out plain --json
json '.checks == 40'

# A vendor's compiler: its own options, and no way to list its macros.
cat >vendor-cc <<'END'
#!/usr/bin/env bash
[ "$1" != /about ] || exec echo 'Vendor C 9'
for word; do
  case $word in
  /out:*) words+=(-o "${word#/out:}") ;;
  /nolink) words+=(-c) ;;
  /fast) words+=(-D'unsigned=signed') ;;
  *.c | *.o) words+=("$word") ;;
  *) echo "error: unknown option $word" >&2 && exit 1 ;;
  esac
done
exec gcc-12 -w "${words[@]}"
END
chmod +x vendor-cc
cat >vendor.toml <<'END'
command = "./vendor-cc"
version = "/about"
build = "{flags} /out:{output} {sources} {objects}"
compile = "{flags} /nolink {sources}"
END
exits 0 shakedown fuzz --config vendor.toml --seed 1 --cases 200 --out vendor --json
json '.checks == 200'
printf '#include <stdio.h>\nunsigned x = -1;\nint main(void) { printf("%%d\\n", x > 0); }\n' >t.c
exits 0 shakedown reduce t.c --bad 'vendor.toml /fast' -o small.c
grep -q 'Vendor C 9' small-repro/report.md
exits 1 small-repro/repro.sh
sed -i 's/{sources} {objects}/{sources}/' vendor.toml
exits 2 shakedown fuzz --config vendor.toml
says "vendor.toml:3: 'build' must hold {objects}"

printf 'like = "aarch64"\n[data_model]\nbig_endian = true\n' >wrong.toml
exits 2 shakedown fuzz --target wrong.toml
says 'but the target wrong is big-endian'
echo 'like = "loop.toml"' >loop.toml
exits 2 shakedown fuzz --target loop.toml
says 'in a circle'
exits 2 shakedown fuzz --target mips5
says 'No packaged compiler generates MIPS V'
# An instruction of a later architecture traps.
printf 'int main(void) { __asm__(".word 0xe6bf0f30"); }\n' >rev.c
arm-linux-gnueabi-gcc -static rev.c
exits 0 shakedown exec --target armv6 a.out
exits 125 shakedown exec --target armv5 a.out
says 'illegal instruction'
