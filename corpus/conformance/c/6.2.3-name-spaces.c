// C11 6.2.3: Labels, tags, members and ordinary identifiers do not clash.

#include <assert.h>
#include <stddef.h>

struct a {
  int a;
};
struct b {
  char pad;
  int a;
};

int main(void) {
  struct a a = {1};
  struct b b = {0, 2};
  goto a;
b:
  assert(a.a == 3 && b.a == 2);
  assert(offsetof(struct a, a) == 0 && offsetof(struct b, a) > 0);
  return 0;
a:
  a.a += b.a;
  goto b;
}
