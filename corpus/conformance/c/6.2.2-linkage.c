// C11 6.2.2: Declarations with linkage name one object, whatever hides them.

#include <assert.h>

static int inner = 1;
extern int inner;
int outer = 2;
static int get(void);
int get(void) { return inner; }

int main(void) {
  int outer = 3;
  {
    extern int outer, inner;
    assert(outer == 2);
    outer = 4, inner = 5;
  }
  assert(outer == 3 && get() == 5);
  {
    extern int outer;
    assert(outer == 4);
  }
}
