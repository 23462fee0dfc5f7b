// C11 6.5.6: Pointers move by whole elements, up to one past the end.

#include <assert.h>
#include <stddef.h>

struct odd {
  char bytes[7];
};

int main(void) {
  struct odd items[5], *volatile end = items + 5;
  assert(end - items == 5 && items - end == -5 && 2 + items == end - 3);
  assert((char*)end - (char*)items == 5 * sizeof(struct odd));
  assert(_Generic(end - items, ptrdiff_t: 1, default: 0));
  int single, *past = &single + 1;
  assert(past - 1 == &single);
  volatile unsigned back = 2;
  assert(end - back == &items[3]);
}
