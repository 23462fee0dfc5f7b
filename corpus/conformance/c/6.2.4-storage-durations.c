// C11 6.2.4: A static object is initialised once, and an automatic one each time that it is reached.

#include <assert.h>

static int count(void) {
  static int calls = 10;
  return ++calls;
}

static int depth(int n, int* above) {
  int own = n;
  assert(&own != above);
  return n == 0 ? 0 : depth(n - 1, &own) + own;
}

struct box {
  int items[2];
};
static struct box make(void) { return (struct box){{4, 5}}; }

int main(void) {
  assert(count() == 11 && count() == 12);
  assert(depth(4, 0) == 10);
  int rounds = 0, *first = 0;
again:;
  int fresh = 1;
  assert(fresh++ == 1 && (!first || first == &fresh));
  first = &fresh;
  if (++rounds < 3)
    goto again;
  assert(make().items[1] == 5);
}
