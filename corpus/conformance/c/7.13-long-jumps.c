// C11 7.13: longjmp returns to setjmp, and volatile locals keep their values.

#include <assert.h>
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf place;
static void descend(int depth, int value) {
  if (depth == 0)
    longjmp(place, value);
  if (depth > 0)
    descend(depth - 1, value);
}

int main(void) {
  volatile int visits = 0;
  const long unchanged = visits + 70000L;
  switch (setjmp(place)) {
  case 0:
    assert(visits++ == 0);
    descend(5, 7);
    break;
  case 7:
    assert(visits++ == 1);
    descend(2, 0);
    break;
  case 1: assert(visits == 2 && unchanged == 70000); return 0;
  }
  abort();
}
