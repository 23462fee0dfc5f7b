// C11 6.5.5: A quotient is rounded toward zero, and the remainder makes up the rest.

#include <assert.h>
#include <limits.h>

int main(void) {
  volatile int seven = 7, two = 2;
  assert(-seven / two == -3 && -seven % two == -1 && seven / -two == -3 && seven % -two == 1);
  assert(-seven / 2 == -3 && -seven % 4 == -3 && -seven / -7 == 1);
  volatile long long least = LLONG_MIN, large = 1000000007000000009;
  assert(least / 2 * 2 + least % 2 == least && large / 1000000000 == 1000000007 && -large % 1000000000 == -9);
  for (int a = -20; a <= 20; a++)
    assert(a / 3 == a / (two + 1) && a % 7 == a % seven && a / seven * 7 + a % seven == a);
  volatile unsigned most = UINT_MAX;
  assert(most / 7 == most / seven && most % 10 == UINT_MAX % 10);
}
