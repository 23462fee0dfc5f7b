// C11 6.7.2.1: A bit-field holds its own bits, and leaves its neighbours alone.

#include <assert.h>
#include <limits.h>

struct fields {
  unsigned a : 1, b : 7;
  signed int c : 5;
  unsigned : 0, d : 15;
  _Bool e : 1;
};

int main(void) {
  volatile unsigned ones = UINT_MAX;
  struct fields s = {0, 0, -16, 0, 0};
  s.b = ones;
  assert(s.a == 0 && s.b == 127 && s.c == -16 && s.d == 0);
  s.d = ones, s.c = 15, s.b += 2;
  assert(s.b == 1 && s.c == 15 && s.d == 32767 && s.e == 0);
  s.e = 2, s.a = 2;
  assert(s.e == 1 && s.a == 0);
  struct fields copy = s;
  assert(copy.c - 16 == -1 && copy.d == 32767);
}
