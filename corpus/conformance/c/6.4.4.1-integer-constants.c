// C11 6.4.4.1: A constant has the first type of its list that holds it.

#include <assert.h>
#include <limits.h>

#define IS(type, value) _Generic(value, type: 1, default: 0)

int main(void) {
  assert(010 == 8 && 0x1F == 31 && 0XaB == 171 && 0 == 00);
  assert(IS(int, 32767) && IS(unsigned, 1u) && IS(long, 1l) && IS(unsigned long, 1LU) && IS(unsigned long long, 1llu));
  assert(-2147483648 < 0 && -4294967295 < 0);
  assert(INT_MAX != 0x7fffffff || IS(unsigned, 0x80000000));
  assert(INT_MAX != 0x7fff || IS(unsigned, 0x8000));
  assert(LLONG_MAX != 0x7fffffffffffffff || -0x8000000000000000 > 0);
}
