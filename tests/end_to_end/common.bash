# Sourced by each end-to-end test, whose argument is the folder that holds the binary.
# shellcheck disable=SC2034 # the tests use these
set -euo pipefail
PATH=$(realpath "$1"):$PATH
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
fixtures=$root/tests/fixtures
known=$root/corpus/miscompiles
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2; tail -n 30 "$work/out" "$work/err" >&2' ERR
mkdir "$work/a folder" "$work/tmp"
export TMPDIR=$work/tmp XDG_CONFIG_HOME=$work/config
unset CC
cd "$work/a folder"

# exits STATUS COMMAND...: the command ends with that status. The helpers below read what it printed.
exits() {
  local wanted=$1 status=0
  shift
  "$@" >"$work/out" 2>"$work/err" || status=$?
  [ "$status" = "$wanted" ] || fail "exit status $status, not $wanted: $*"
}
says() { grep -qF -- "$1" "$work/out" "$work/err" || fail "it did not say: $1"; }
json() { jq -e "$1" "$work/out" >/dev/null || fail "not true: $1"; }
field() { jq -r "$1" "$work/out"; }
fail() {
  echo "$1" >&2
  tail -n 40 "$work/out" "$work/err" >&2
  exit 1
}

# await COMMAND...: waits up to a minute for it to succeed.
await() {
  for _ in $(seq 600); do
    "$@" && return
    sleep 0.1
  done
  fail "never came true: $*"
}
no_scratch_left() { [ -z "$(ls -A "$TMPDIR")" ]; }
