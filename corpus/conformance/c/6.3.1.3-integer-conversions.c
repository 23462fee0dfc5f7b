// C11 6.3.1.3: A value that fits is kept, and one that does not fit an unsigned type is reduced.

#include <assert.h>
#include <limits.h>

int main(void) {
  volatile signed char minus = -3;
  volatile long long wide = 0x123456789abLL;
  volatile unsigned most = UINT_MAX;
  assert((long long)minus == -3 && (unsigned)minus == UINT_MAX - 2 && (unsigned long long)minus == ULLONG_MAX - 2);
  assert((unsigned char)wide == wide % (UCHAR_MAX + 1LL) && (unsigned short)wide == wide % (USHRT_MAX + 1LL));
  assert((unsigned char)minus == UCHAR_MAX - 2);
  assert((unsigned long long)most == UINT_MAX);
  assert((long long)(unsigned short)minus == USHRT_MAX - 2);
}
