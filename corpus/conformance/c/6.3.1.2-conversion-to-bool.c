// C11 6.3.1.2: Whatever is not zero becomes 1.

#include <assert.h>

int main(void) {
  volatile long long high = 1LL << 40;
  volatile double small = 0.25, zero = -0.0;
  assert((_Bool)high == 1 && (_Bool)256 == 1 && (_Bool)small == 1 && (_Bool)zero == 0);
  int* volatile pointer = 0;
  assert((_Bool)pointer == 0 && (_Bool)&pointer == 1);
  _Bool flag = 1;
  flag++;
  assert(flag == 1);
  flag = 0, flag--;
  assert(flag == 1);
  flag *= 2;
  assert(flag == 1);
}
