// C11 6.2.1: An inner declaration hides an outer one, from the end of its declarator.

#include <assert.h>

static int x = 1;
typedef char T;
static int twice(int x) { return 2 * x; }

int main(void) {
  assert(twice(5) == 10 && x == 1);
  {
    char x[sizeof x + 1];
    assert(sizeof x == sizeof(int) + 1);
  }
  {
    long T = sizeof T;
    assert(T == sizeof(long));
  }
  for (int x = 7; x < 8; x++) {
    int x = 9;
    assert(x == 9);
  }
  enum { a = 4 };
  {
    enum { a = a + 1, b };
    assert(b == 6);
  }
  if (sizeof(enum {a = 0}))
    assert(a == 0);
  assert(a == 4 && x == 1 && sizeof(T) == 1);
}
