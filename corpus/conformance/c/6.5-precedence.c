// C11 6.5: The grammar gives each operator its precedence and its direction.

#include <assert.h>

int main(void) {
  volatile int one = 1, two = 2, three = 3;
  assert(one + two * three == 7 && three - two - one == 0 && 12 / two / three == 2);
  assert(one << two + one == 8 && (one | two ^ three & one) == 3 && (two & two == 2) == 0);
  assert((three > two > one) == 0 && (one || two && 0) == 1);
  assert((one ? 5 : two ? 6 : 7) == 5 && (!one + two) == 2);
  int a, b, items[2] = {4, 9}, *p = items;
  a = b = 3, a += b *= 2;
  assert(a == 9 && b == 6);
  assert(-*p++ == -4 && *p == 9);
}
