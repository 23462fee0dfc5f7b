#!/usr/bin/env bash
# With many failures to triage, a seed gives the same findings, counts and repros at any number of jobs.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

for jobs in 1 3; do
  A=1 B=1 exits 1 shakedown fuzz --config "$fixtures/two-faults-cc -O1" --seed 5 --cases 400 --jobs "$jobs" --out "jobs-$jobs" --json
  json '.waiting == 0 and (.findings | length) >= 2 and ([.findings[].hits] | add) >= 10'
  field '[.findings[] | [.id, .hits]]' >"summary-$jobs"
done
cmp summary-1 summary-3
diff -r jobs-1/findings jobs-3/findings
