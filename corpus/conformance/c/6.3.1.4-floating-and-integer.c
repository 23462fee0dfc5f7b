// C11 6.3.1.4: Conversion to an integer drops the fraction, and what a floating type can hold is kept.

#include <assert.h>

int main(void) {
  volatile double up = 2.75, down = -2.75, nearly = -0.75;
  assert((int)up == 2 && (int)down == -2 && (long long)down == -2);
  assert((unsigned)nearly == 0);
  volatile float large = 0x1p63f, half = 0x1p31f;
  assert((unsigned long long)large == 1ULL << 63 && (unsigned long)half == 1UL << 31);
  volatile unsigned long long top = 3ULL << 62;
  volatile long negative = -65536;
  assert((float)top == 0x3p62f && (double)top == 0x3p62 && (float)negative == -65536.0f);
}
