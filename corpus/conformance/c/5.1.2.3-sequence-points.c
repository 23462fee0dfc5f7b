// C11 5.1.2.3: Side effects are complete at each sequence point.

#include <assert.h>

static int n;
static int peek(int unused) { return (void)unused, n; }

int main(void) {
  assert((n++, n) == 1);
  assert(n++ && n == 2);
  assert(!n++ || n == 3);
  assert((n++ ? n : -1) == 4);
  assert(peek(n++) == 5);
  int first = n++, second = n++;
  assert(first == 5 && second == 6);
}
