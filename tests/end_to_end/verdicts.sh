#!/usr/bin/env bash
# Each program of verdicts.tsv gets the verdict that its evidence supports, and no more.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

failure_count=0
while IFS=$'\t' read -r expected sources config target; do
  read -ra names <<<"$sources"
  status=0
  shakedown check "${names[@]/#/$fixtures/verdicts/}" --config "$config" --target "$target" --json >result.json 2>"$work/err" </dev/null ||
    status=$?
  actual=$(jq -r 'if .program_faults != [] then "program-fault" else .findings[0].kind // if .not_run > 0 then "not-run" else "pass" end end' result.json)
  case $expected:$actual:$status in
  pass:pass:0 | program-fault:program-fault:2 | mismatch:mismatch:1 | wrong-code:wrong-code:1) ;;
  # What these programs print is arbitrary, so any verdict that does not blame the compiler is right.
  not-blamed:pass:0 | not-blamed:program-fault:2 | not-blamed:mismatch:1 | not-blamed:not-run:2) ;;
  *)
    echo "$sources under $config: expected $expected, got $actual with exit status $status" >&2
    failure_count=$((failure_count + 1))
    ;;
  esac
done <"$fixtures/verdicts/verdicts.tsv"
[ "$failure_count" = 0 ]
