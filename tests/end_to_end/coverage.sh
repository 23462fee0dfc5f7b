#!/usr/bin/env bash
# A run says what it covered of an instrumented compiler.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

# It hands its work to GCC. Only the test called rare reaches all of it.
cat >driver.c <<'END'
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
static int rare(void) { return 0; }
int main(int count, char **words) {
  int status = 0;
  for (int at = 1; at < count; at++)
    if (strstr(words[at], "rare.c"))
      status = rare();
  words[0] = "gcc-12";
  if (fork() == 0) execvp(words[0], words);
  wait(&status);
  return WEXITSTATUS(status);
}
END
mkdir suite
echo 'int main(void) { return 0; }' | tee suite/common.c >suite/rare.c

for build in 'gcc-12 --coverage' 'clang-22 -fprofile-instr-generate -fcoverage-mapping'; do
  $build driver.c -o counted-cc
  exits 0 shakedown run suite --config ./counted-cc --coverage --json
  json '.coverage | .covered_functions == 2 and .covered_lines == .lines'
  exits 0 shakedown run suite --test common --config ./counted-cc --coverage --json
  json '.coverage | .functions == 2 and .covered_functions == 1 and .covered_lines < .lines'
  jq -e '[.[].file | endswith("/driver.c")] == [true]' "$(field .coverage.file)" >/dev/null
done

exits 2 shakedown run suite --config gcc-12 --coverage
says 'no compiler wrote coverage counts'
