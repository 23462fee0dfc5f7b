// C11 6.5.3.4: sizeof does not evaluate its operand, unless that has a variable length.

#include <assert.h>
#include <stddef.h>

int main(void) {
  int n = 3, *null = 0;
  assert(sizeof n++ == sizeof(int) && sizeof *null == sizeof(int) && n == 3);
  assert(sizeof(char) == 1 && _Generic(sizeof n, size_t: 1, default: 0));
  struct padded {
    char a;
    long b;
    char c;
  };
  assert(sizeof(struct padded[3]) == 3 * sizeof(struct padded) && sizeof(struct padded) % _Alignof(long) == 0);
#ifndef __STDC_NO_VLA__
  assert(sizeof(char[n++]) == 3 && n == 4);
#endif
}
