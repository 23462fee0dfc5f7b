#!/usr/bin/env bash
# The pass cache and a campaign notice a change to any file that a compiler runs.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

export XDG_CACHE_HOME=$work/cache
mkdir suite bin lib
echo 'int main(void) { return 0; }' >suite/test.c
write_script() { printf '#!/bin/sh\n%s\n' "$2" >"$1.new" && chmod +x "$1.new" && mv "$1.new" "$1"; }

# assert_invalidates CONFIG COMMAND...: the cache serves the config's test before the command, and not after it.
assert_invalidates() {
  local arguments=(run suite --config "$1" --cache passes --out runs --json)
  exits 0 shakedown "${arguments[@]}"
  exits 0 shakedown "${arguments[@]}"
  json '.cached == 1'
  "${@:2}"
  exits 0 shakedown "${arguments[@]}"
  json '.cached == 0 and .passed == 1'
}
append_byte() { echo >>"$1"; }

write_script bin/inner 'exec gcc-12 "$@"'
# shellcheck disable=SC2016 # the script expands it
write_script bin/outer 'exec "$(dirname "$0")/inner" "$@"'
assert_invalidates bin/outer append_byte bin/inner

# The driver behind a wrapper, and each program that it runs.
cp "$(realpath "$(command -v gcc-12)")" bin/driver
libexec=$(dirname "$(gcc-12 -print-prog-name=cc1)")
write_script bin/wrapper "driver='$PWD/bin/driver'; \"\$driver\" -B'$PWD/lib/' -B'$libexec/' \"\$@\""
for program in cc1 cc1plus lto1 as ld; do
  write_script lib/$program "exec '$(gcc-12 -print-prog-name=$program)' \"\$@\""
done
for file in bin/driver lib/{cc1,cc1plus,lto1,as,ld}; do
  assert_invalidates bin/wrapper append_byte "$file"
done

# A shared library that only the wrapper's LD_LIBRARY_PATH finds. The patch keeps its size, time and build ID.
cp "$(ldd "$libexec/cc1" | awk '/libisl/ { print $3 }')" lib
library=$(echo lib/libisl*)
printf a >>"$library"
patch_library() {
  touch -r "$library" timestamp
  truncate -s -1 "$library"
  printf b >>"$library"
  touch -r timestamp "$library"
}
write_script bin/with-library "LD_LIBRARY_PATH='$PWD/lib' exec gcc-12 \"\$@\""
sleep 2 # the hash of a newer file is not memoised
assert_invalidates bin/with-library patch_library

# A finding is retried when only the program behind the wrapper has changed.
write_script bin/inner "FAULT=crash exec '$fixtures/faulty-cc' \"\$@\""
exits 1 shakedown fuzz --config 'bin/outer -O0' --seed 1 --cases 100 --out campaign --json
json '[.findings[].state] == ["open"]'
write_script bin/inner 'exec gcc-12 "$@"'
exits 0 shakedown fuzz --config 'bin/outer -O0' --cases 101 --out campaign --json
json '[.findings[].state] == ["fixed"]'
