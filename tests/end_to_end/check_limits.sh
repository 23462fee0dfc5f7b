#!/usr/bin/env bash
# check answers soon on programs that do not terminate, or that Clang is slow on, and answers SIGINT anywhere.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

exits 2 timeout 100 shakedown check "$fixtures/verdicts/endless-loop.c" --config 'gcc -O2' --run-timeout 1s --json
json '.findings == [] and .not_run == 1'
says 'does not terminate'

write_sum() { # TERM_COUNT
  printf 'a = a'
  printf ' + a%.0s' $(seq "$1")
  echo ';'
}
echo "int a; int main(void) { $(write_sum 100000) }" >sum.c
exits 0 timeout 100 shakedown check sum.c --config tcc --good gcc-12

# Each of these sums is within the limit, and together they keep Clang's parser busy for minutes.
{
  echo 'int a; int main(void) {'
  write_sum 9000 >statement
  for _ in $(seq 300); do cat statement; done
  echo '}'
} >sums.c
shakedown check sums.c --config tcc 2>log &
pid=$!
has_used_cpu() { [ "$(ps -o times= -p "$pid")" -ge 2 ]; }
await has_used_cpu
kill -TERM "$pid"
exits 0 timeout 20 tail --pid "$pid" -f /dev/null
exits 2 wait "$pid"
grep -q interrupted log
