// C11 6.8.6: goto enters and leaves blocks, and return converts its value.

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

static unsigned char narrowed(int value) { return value; }
static double halved(int value) { return value / 2; }

int main(void) {
  volatile int minus = -1;
  assert(narrowed(minus) == UCHAR_MAX && halved(minus * -7) == 3);
  int at = 2, visits = 0;
  goto middle;
  for (at = 0; at < 10; at++) {
    visits += 10;
  middle:
    visits++;
    while (at == 4)
      goto out;
  }
  abort();
out:
  assert(visits == 23);
  goto past;
  static int lasting = 7;
past:
  assert(lasting == 7);
}
