// C11 6.5.2.5: A compound literal is an object, initialised each time that it is reached.

#include <assert.h>

struct point {
  int x, y;
};
static int* lasting = (int[]){1, 2, 3};
static int sum(const struct point* p) { return p->x + p->y; }

int main(void) {
  assert(++lasting[2] == 4);
  assert(sum(&(struct point){.y = 4}) == 4 && sizeof(char[]){"abc"} == 4);
  for (int round = 0; round < 3; round++) {
    int* fresh = (int[2]){round};
    assert(fresh[0] == round && fresh[1]++ == 0);
  }
  struct point p = {1, 2};
  p = (struct point){p.y, p.x};
  assert(p.x == 2 && p.y == 1);
  assert(++(int){5} == 6);
}
