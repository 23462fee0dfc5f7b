// C11 6.2.5: Unsigned arithmetic wraps round.

#include <assert.h>
#include <limits.h>

int main(void) {
  volatile unsigned most = UINT_MAX;
  volatile unsigned long long widest = ULLONG_MAX;
  assert(most + 1 == 0 && 0 - most == 1 && most * most == 1);
  assert(widest + 2 == 1 && widest * widest == 1 && widest / 2 * 2 + 2 == 0);
  assert(!(most + 1 > most));
  int steps = 0;
  for (unsigned at = most - 2; at != 3; at++)
    steps++;
  assert(steps == 6);
}
