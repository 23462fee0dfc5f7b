// C11 6.5.10: &, ^ and | work on each bit, after the usual conversions.

#include <assert.h>
#include <limits.h>

int main(void) {
  volatile unsigned long long a = 0xff00ff00f0f0f0f0, b = 0x0ff00ff0ffff0000;
  assert((a & b) == 0x0f000f00f0f00000 && (a | b) == 0xfff0fff0fffff0f0 && (a ^ b) == 0xf0f0f0f00f0ff0f0);
  assert(~(a & b) == (~a | ~b) && (a ^ b ^ a) == b);
  volatile unsigned narrow = 0xf0;
  assert((a & ~narrow) == (a & UINT_MAX) - 0xf0);
}
