#!/usr/bin/env bash
# What is installed works outside the checkout.
build=$(realpath "$1")
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 0 cmake --install "$build" --prefix "$PWD/usr"
exits 0 usr/bin/shakedown run usr/share/shakedown/corpus --config 'gcc-12 -O1' --test 'workloads/sort' --json
json '.passed == 1'
# It needs nothing of GCC 16's shared libraries, so it runs with Debian's own.
exits 0 env LD_BIND_NOW=1 LD_LIBRARY_PATH="$(dirname "$(realpath "$(gcc-12 -print-file-name=libstdc++.so)")")" \
  usr/bin/shakedown fuzz --config 'gcc-12 -O0' --cases 5 --seed 1
grep -q 'cpu\\-time' usr/share/man/man1/shakedown.1
(cd usr/share/doc/shakedown/docs && grep -ohP '\]\(\K[^#):]+(?=[#)])' ./*.md | xargs ls >/dev/null)
# shellcheck source=/dev/null
. usr/share/bash-completion/completions/shakedown
completed() {
  COMP_WORDS=(shakedown "$@") COMP_CWORD=$#
  _shakedown
  echo "${COMPREPLY[*]}"
}
[ "$(completed fu)" = fuzz ]
[ "$(completed fuzz --cp)" = --cpu-time ]
[ "$(completed run --target s39)" = s390x ]
