// C11 6.5.15: ?: evaluates one arm, and has a type that suits both.

#include <assert.h>
#include <limits.h>

#define IS(type, value) _Generic(value, type: 1, default: 0)

int main(void) {
  volatile int yes = 1;
  int a = 0, b = 0;
  yes ? a++ : b++;
  assert(a == 1 && b == 0);
  assert((yes ? -1 : 0U) == UINT_MAX && (yes ? 1 : 0.5) / 2 == 0.5);
  assert(IS(const int*, yes ? &a : (const int*)&b) && IS(void*, yes ? &a : (void*)&b));
  assert(IS(int*, yes ? &a : (void*)0));
  struct pair {
    int x, y;
  } first = {1, 2}, second = {3, 4};
  assert((!yes ? first : second).y == 4);
}
