// C11 7.16: Variadic arguments are promoted, and a list can be copied and passed on.

#include <assert.h>
#include <stdarg.h>

struct pair {
  long whole;
  double real;
};
static double sum(const char* kinds, va_list list) {
  double total = 0;
  for (; *kinds; kinds++)
    if (*kinds == 's') {
      struct pair pair = va_arg(list, struct pair);
      total = total * 2 + pair.whole + pair.real;
    } else {
      total = total * 2 + (*kinds == 'i'   ? va_arg(list, int)
                           : *kinds == 'l' ? va_arg(list, long long)
                                           : va_arg(list, double));
    }
  return total;
}

static double twice(const char* kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double first = sum(kinds, list), second = sum(kinds, copy);
  va_end(copy);
  va_end(list);
  assert(first == second);
  return first;
}

int main(void) {
  assert(twice("") == 0 && twice("iid", (signed char)-1, (short)3, 0.5f) == 2.5);
  assert(twice("ilsi", 1, 2LL, (struct pair){3, 0.5}, 4) == 27);
  assert(twice("dididididididididd", 1., 1, 1., 1, 1., 1, 1., 1, 1., 1, 1., 1, 1., 1, 1., 1, 1., 0.) == 262142);
}
