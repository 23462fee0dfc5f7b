// C11 6.3.1.8: Operands are brought to a common type.

#include <assert.h>
#include <limits.h>

#define IS(type, value) _Generic(value, type: 1, default: 0)

int main(void) {
  volatile int minus = -1;
  volatile unsigned one = 1;
  assert(minus > one && minus / one == UINT_MAX);
  assert(((long long)minus < one) == (LLONG_MAX >= UINT_MAX));
  assert(LONG_MAX >= UINT_MAX ? IS(long, 1L + 1U) : IS(unsigned long, 1L + 1U));
  assert(IS(unsigned long long, 1 + 1ULL) && IS(float, 1ULL + 1.0f) && IS(double, 1.0f + 1.0));
  assert(IS(long double, 1.0L * 1) && IS(int, 1 << 1LL) && IS(int, 1.0 < 2));
  assert(one / 2 * 2.0 == 0 && one / 2.0 * 2 == 1);
}
