#!/usr/bin/env bash
# Each flag of a compilation database that changes preprocessing is applied, or is reported.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

mkdir -p build/prefixed
echo '-DFROM_RESPONSE_FILE @nested.rsp' >build/flags.rsp
echo '"-DFROM_NESTED=1 + 1"' >build/nested.rsp
echo '#define FROM_IMACROS' >build/macros.h
echo '#define FROM_XCLANG' >build/forced.h
echo '#define FROM_PREFIX' >build/prefixed/prefixed.h
cat >code.c <<'END'
#include <prefixed.h>
#if defined FROM_RESPONSE_FILE && FROM_NESTED == 2 && defined FROM_IMACROS && defined FROM_WP && !defined REMOVED && \
    defined FROM_XCLANG && defined FROM_XPREPROCESSOR && defined FROM_ALIAS && defined FROM_PREFIX && \
    defined __OPTIMIZE__ && defined _OPENMP && defined __SSE3__
int get_side(void) { return 1; }
#else
int get_side(void) { return 2; }
#endif
END
write_database() {
  jq -n --arg command "cc ${1//$'\n'/} -c ../code.c -o code.o" '[{directory: ".", file: "../code.c", extra: {}, $command}]' \
    >build/compile_commands.json
}
write_database '@flags.rsp -imacros macros.h -Wp,-DFROM_WP,-UREMOVED,-MD,code.d -DREMOVED -Xclang -include -Xclang forced.h
  -Xpreprocessor -D -Xpreprocessor FROM_XPREPROCESSOR --define-macro FROM_ALIAS -iprefix ./ -iwithprefix prefixed
  -O2 -fopenmp -msse3 -mthumb --sysroot /opt/arm -MF code.d -Wall -Werror -g'
exits 0 shakedown harvest build --out suite --json
json '.ignored_flags == [{file: "../code.c", flags: ["--sysroot=/opt/arm", "-mthumb"]}]'
says '-mthumb'
exits 0 jq '.functions.get_side.cases[0].checks' suite/code/harvest.json
json '. == ["SD_CHECK_EQUAL(result, 1);"]'
exits 0 shakedown run suite --config 'gcc -O0' --config 'clang-22 -O2' --out runs --json
json '.passed == 2'

write_database '@missing.rsp'
exits 2 shakedown harvest build --out none
says 'missing.rsp'
truncate -s -3 build/compile_commands.json
exits 2 shakedown harvest build --out none
says 'is not a compilation database'
