// C11 6.5.3.3: &, *, -, ~ and !.

#include <assert.h>
#include <limits.h>

int main(void) {
  volatile unsigned five = 5;
  volatile double zero = 0;
  assert(-five == UINT_MAX - 4 && ~five == UINT_MAX - 5 && - -five == 5);
  assert(!five == 0 && !!five == 1 && !zero == 1 && sizeof !1LL == sizeof(int));
  int items[2], *null = 0;
  assert(&*null == 0 && &items[2] == items + 2);
}
