// C11 6.5.2.1: a[i] is *(a + i), and rows lie one after another.

#include <assert.h>

int main(void) {
  short cube[2][3][4];
  for (int at = 0; at < 24; at++)
    cube[at / 12][at / 4 % 3][at % 4] = (short)at;
  volatile int one = 1;
  assert(cube[one][2][3] == 23 && one[cube][0][one] == 13);
  assert((char*)&cube[one][one][one] - (char*)cube == 17 * sizeof(short));
  short* middle = &cube[0][1][2];
  assert(middle[-one] == 5 && middle[(unsigned char)one] == 7 && middle[(long long)-2] == 4);
}
