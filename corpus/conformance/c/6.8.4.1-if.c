// C11 6.8.4.1: An else belongs to the nearest if, and any scalar is a condition.

#include <assert.h>

static int classify(int a, int b) {
  int result = 0;
  if (a)
    if (b)
      result = 1;
    else
      result = 2;
  return result;
}

int main(void) {
  volatile int yes = 1, no = 0;
  assert(classify(yes, yes) == 1 && classify(yes, no) == 2 && classify(no, no) == 0);
  volatile double fraction = 0.25;
  volatile long long high = 1LL << 32;
  int taken = 0;
  if (fraction)
    taken++;
  if (high)
    taken++;
  goto inside;
  if (no) {
  inside:
    taken++;
  } else
    taken = 0;
  assert(taken == 3);
}
