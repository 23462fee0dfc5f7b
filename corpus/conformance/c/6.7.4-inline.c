// C11 6.7.4: An inline function is one function, with one address and one set of statics.

#include <assert.h>
#include <stdlib.h>

inline int square(int x) { return x * x; }
extern int square(int);
static inline int count(void) {
  static int calls;
  return ++calls;
}

static _Noreturn void finish(int calls) { exit(calls != 3); }

int main(void) {
  int (*volatile pointer)(int) = square;
  assert(square(3) == 9 && pointer(4) == 16 && pointer == square);
  assert(count() == 1 && count() == 2);
  finish(count());
}
