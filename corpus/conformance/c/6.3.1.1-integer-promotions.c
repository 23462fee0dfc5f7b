// C11 6.3.1.1: Narrow operands become int before any arithmetic.

#include <assert.h>

int main(void) {
  volatile unsigned char a = 200, b = 100;
  volatile signed char c = -128;
  assert(a + b == 300 && b - a == -100 && a << 1 == 400);
  assert(-a < 0 && ~a < 0 && -c == 128);
  assert(sizeof +a == sizeof(int) && sizeof(a ? c : c) == sizeof(int));
  struct {
    unsigned narrow : 3;
  } s = {1};
  assert(s.narrow - 2 < 0);
  assert(_Generic(+(_Bool)1, int: 1, default: 0));
}
