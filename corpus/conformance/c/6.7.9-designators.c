// C11 6.7.9: Designators may come in any order, and the next initialiser follows on.

#include <assert.h>

struct inner {
  int a[2], b;
};

int main(void) {
  int sparse[] = {[4] = 1, 2, [1] = 3, 4};
  assert(sizeof sparse == 6 * sizeof(int) && sparse[0] == 0 && sparse[2] == 4 && sparse[5] == 2);
  struct inner nested[] = {[1].a[1] = 5, 6, {.b = 7}, [0].b = 8};
  assert(sizeof nested == 3 * sizeof *nested && nested[1].b == 6 && nested[2].b == 7 && nested[0].b == 8);
  struct inner later = {.a = {1, 2}, .a[0] = 3};
  assert(later.a[0] == 3 && later.a[1] == 2 && later.b == 0);
  union {
    char narrow;
    long wide;
  } chosen = {.wide = 70000};
  assert(chosen.wide == 70000);
}
