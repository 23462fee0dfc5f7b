#!/usr/bin/env bash
# Several files, headers, arguments, standard input and flaky faults.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

export FAULT=wrong
bad="$fixtures/faulty-cc -O0"
mkdir src
echo 'int zeros(unsigned);' >src/zeros.h
printf '#include "zeros.h"\nint zeros(unsigned x) { return __builtin_clz(x + BIAS); }\n' >src/zeros.c
cat >src/main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include "zeros.h"
int main(int argc, char **argv) {
  if (argc == 3 && getchar() == 'y')
    printf("%d\n", zeros(atoi(argv[2])));
}
END
echo y >input
exits 2 shakedown reduce src/main.c src/zeros.c --bad "$bad -DBIAS=1" --args "'a b' 12"
says 'does not fail'
exits 0 shakedown reduce src/main.c src/zeros.c --bad "$bad -DBIAS=1" --args "'a b' 12" --stdin input -o one.c --json
json '.reduction.tokens < 30'
exits 1 one-repro/repro.sh

FAULT=flaky exits 0 shakedown reduce one.c --bad "$bad" --retries 20 --json
json '.findings[0].kind == "wrong-code"'
no_scratch_left
