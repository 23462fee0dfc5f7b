// C11 6.7.2.1: Members lie in order; anonymous ones belong to their container; a flexible array takes no room.

#include <assert.h>
#include <stddef.h>

struct outer {
  char tag;
  union {
    struct {
      short x, y;
    };
    long whole;
  };
  int last;
};
struct list {
  int count;
  short items[];
};

int main(void) {
  assert(offsetof(struct outer, tag) == 0 && offsetof(struct outer, x) == offsetof(struct outer, whole));
  assert(offsetof(struct outer, y) > offsetof(struct outer, x));
  assert(offsetof(struct outer, last) >= offsetof(struct outer, whole) + sizeof(long));
  struct outer o = {.y = 2, .last = 3};
  assert(o.tag == 0 && o.x == 0 && o.y == 2 && o.last == 3);
  static union {
    struct list list;
    char room[sizeof(struct list) + 3 * sizeof(short)];
  } u;
  struct list* list = &u.list;
  for (list->count = 0; list->count < 3; list->count++)
    list->items[list->count] = (short)(list->count + 5);
  assert(list->items[2] == 7 && sizeof *list >= offsetof(struct list, items));
}
