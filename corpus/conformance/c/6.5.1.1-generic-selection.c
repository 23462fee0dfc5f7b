// C11 6.5.1.1: _Generic chooses by type, and evaluates only what it chooses.

#include <assert.h>

#define KIND(x)                                                                                                        \
  _Generic(x, char: 1, signed char: 2, unsigned char: 3, long: 4, long long: 5, char*: 6, const char*: 7, default: 0)

int main(void) {
  assert(KIND((char)0) == 1 && KIND((signed char)0) == 2 && KIND((unsigned char)0) == 3);
  assert(KIND(0L) == 4 && KIND(0LL) == 5 && KIND('a') == 0);
  const long fixed = 0;
  assert(KIND(fixed) == 4 && KIND("text") == 6 && KIND((const char*)0) == 7);
  int a = 0, b = 0;
  _Generic(a++, int: b, default: a++) = 5;
  assert(a == 0 && b == 5);
}
