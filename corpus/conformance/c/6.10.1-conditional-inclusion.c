// C11 6.10.1: #if computes in the widest types, and an unknown name is 0.

#include <assert.h>

#define EMPTY
#if defined EMPTY && !defined(UNKNOWN) && UNKNOWN == 0 && int + 1 == 1
#define NAMES 1
#endif
#if 0x7fffffff + 1 > 0 && -1 > 0u && (1 ? -1 : 0u) > 0 && (2 || 1 / 0) == 1
#define ARITHMETIC 1
#endif
#if 0
#unknown directives are skipped
#if 1
#define BRANCH 0
#endif
#elif 1
#define BRANCH 1
#else
#define BRANCH 2
#endif

int main(void) {
  assert(NAMES);
  assert(ARITHMETIC);
  assert(BRANCH == 1);
}
