// C11 6.5.13: && and || evaluate their right operand only if they must.

#include <assert.h>

static int trace;
static int note(int digit, int value) { return trace = trace * 10 + digit, value; }

int main(void) {
  assert((note(1, 0) && note(2, 1)) == 0 && trace == 1);
  trace = 0;
  assert((note(1, 7) || note(2, 1)) == 1 && trace == 1);
  trace = 0;
  assert(((note(1, 2) && note(2, 0)) || (note(3, 4) && note(4, 8))) == 1 && trace == 1234);
  int* volatile null = 0;
  volatile int zero = 0;
  assert(!(null && *null) && (!zero || 1 / zero) && (0.5 && !null));
}
