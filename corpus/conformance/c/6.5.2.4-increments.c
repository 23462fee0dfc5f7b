// C11 6.5.2.4: A postfix operator gives the old value and a prefix one the new, in the operand's own type.

#include <assert.h>
#include <limits.h>

int main(void) {
  unsigned char byte = UCHAR_MAX;
  assert(byte++ == UCHAR_MAX && byte == 0 && --byte == UCHAR_MAX && ++byte == 0);
  double real = 0.5;
  assert(real++ == 0.5 && ++real == 2.5);
  long items[3] = {1, 2, 3}, *p = items;
  assert((*p++)++ == 1 && items[0] == 2 && *++p == 3);
  struct {
    unsigned low : 2, high : 2;
  } bits = {3, 1};
  assert(bits.low++ == 3 && bits.low == 0 && bits.high == 1 && --bits.low == 3);
}
