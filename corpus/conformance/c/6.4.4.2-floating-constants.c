// C11 6.4.4.2: Decimal and hexadecimal forms, and their suffixes.

#include <assert.h>

int main(void) {
  volatile double half = .5;
  assert(half == 5e-1 && half == 0x1p-1 && half == 0x.8p0 && half == 00.50);
  assert(1. == 1 && 1e2 == 100 && 0xA.8p1 == 21 && 1E+1f == 10);
  assert(sizeof 1.0f == sizeof(float) && sizeof 1.0 == sizeof(double) && sizeof 1.0L == sizeof(long double));
  assert(0x1.fp3f == 15.5f && 09.5 == 9.5);
}
