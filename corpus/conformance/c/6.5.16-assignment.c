// C11 6.5.16: An assignment has the value that was stored, and evaluates its left operand once.

#include <assert.h>
#include <limits.h>

int main(void) {
  unsigned char byte;
  volatile int minus = -1;
  long wide = byte = minus;
  assert(wide == UCHAR_MAX);
  int items[3] = {7, 7, 7}, at = 0;
  items[at++] *= 1.5;
  assert(at == 1 && items[0] == 10 && items[1] == 7);
  byte = 200, byte /= minus * -2LL;
  assert(byte == 100);
  struct {
    unsigned bits : 3;
  } field;
  assert((field.bits = 13 + minus) == 4);
  struct row {
    int cells[3];
  } a = {{1, 2, 3}}, b, c;
  c = b = a, a.cells[2] = 0;
  assert(b.cells[2] == 3 && c.cells[2] == 3);
}
