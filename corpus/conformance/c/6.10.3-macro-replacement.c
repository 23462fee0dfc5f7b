// C11 6.10.3: Arguments are expanded first, the result is scanned again, and no macro expands within itself.

#include <assert.h>

static int self = 1;
static int twice(int x) { return 100 + x; }
#define self (self + 1)
#define twice(x) (2 * (x))
#define APPLY(f, x) f(x)
#define ALIAS twice
#define THIRD(a, b, c, ...) c
#define COUNT(...) THIRD(__VA_ARGS__, 2, 1, 0)
#define SPACED (3)

int main(void) {
  assert(self == 2 && twice(self) == 4 && twice(twice(3)) == 12);
  assert((twice)(1) == 101 && APPLY(twice, 5) == 10 && ALIAS(6) == 12);
  assert(COUNT(a) == 1 && COUNT(a, b) == 2 && COUNT((a, b)) == 1);
  assert(SPACED == 3);
#undef self
  assert(self == 1);
}
