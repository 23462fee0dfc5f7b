// C11 6.8.5: Where each loop tests, and where continue and break go.

#include <assert.h>

int main(void) {
  volatile int zero = 0;
  int n = 0;
  while (zero)
    n = 100;
  do {
    n++;
    continue;
  } while (zero);
  assert(n == 1);
  int sum = 0;
  for (int a = 0, b = 10; a < b; a++, b--) {
    switch (a) {
    case 1: continue;
    case 2: break;
    }
    for (;;)
      break;
    sum += b;
  }
  assert(sum == 10 + 8 + 7 + 6);
  for (n = 0; n++ < 3;)
    ;
  assert(n == 4);
}
