// C11 6.3.1.5: Widening keeps a value, and so does narrowing one that fits.

#include <assert.h>

int main(void) {
  volatile float third = 1.0f / 3;
  volatile double wide = third;
  volatile long double widest = wide;
  assert(wide == third && widest == third);
  volatile float back = (float)widest;
  assert(back == third);
  volatile double exact = -0x1.8p-20;
  assert((float)exact == -0x1.8p-20f);
}
