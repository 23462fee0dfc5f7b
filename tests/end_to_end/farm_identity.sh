#!/usr/bin/env bash
# Workers report one hash for one compiler build, at any path, and another once the program behind a wrapper changes.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=tests/end_to_end/farm.bash
. "$root/tests/end_to_end/farm.bash"

start_server
for name in one two; do
  mkdir $name
  printf '#!/bin/sh\nexec inner-cc "$@"\n' >$name/outer-cc
  printf '#!/bin/sh\nexec gcc-12 "$@"\n' >$name/inner-cc
  chmod +x $name/*
  PATH=$PWD/$name:$PATH start_worker $name --compiler outer-cc --target host
done
has_hash_count() {
  shakedown workers --farm "$farm" --json | jq -e "[.workers[].compilers[].hash] | unique | length == $1" >/dev/null
}
has_hash_count 1 || fail 'two copies of one build have different hashes'
printf '#!/bin/sh\nexec clang-22 "$@"\n' >two/inner-cc
await has_hash_count 2
