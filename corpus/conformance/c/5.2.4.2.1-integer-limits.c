// C11 5.2.4.2.1: The limits meet their minimums, and describe the types.

#include <assert.h>
#include <limits.h>

int main(void) {
  assert(CHAR_BIT >= 8 && SHRT_MAX >= 32767 && LONG_MAX >= 2147483647 && LLONG_MAX >= 9223372036854775807);
  assert(UCHAR_MAX == (unsigned char)-1 && USHRT_MAX == (unsigned short)-1);
  assert(UINT_MAX == -1U && ULONG_MAX == -1UL && ULLONG_MAX == -1ULL);
  assert((char)-1 < 0 ? CHAR_MIN == SCHAR_MIN && CHAR_MAX == SCHAR_MAX : CHAR_MIN == 0 && CHAR_MAX == UCHAR_MAX);
  assert(_Generic(SCHAR_MAX, int: 1, default: 0) && _Generic(INT_MIN, int: 1, default: 0));
  assert(_Generic(LONG_MIN, long: 1, default: 0) && _Generic(ULLONG_MAX, unsigned long long: 1, default: 0));
}
