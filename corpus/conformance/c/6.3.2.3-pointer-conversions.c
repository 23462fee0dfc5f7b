// C11 6.3.2.3: A pointer survives a round trip, and null pointers are equal.

#include <assert.h>
#include <stddef.h>

static int add(int a, int b) { return a + b; }

int main(void) {
  long object = 5;
  void* volatile any = &object;
  assert((long*)any == &object && *(long*)(char*)any == 5);
  void (*volatile other)(void) = (void (*)(void))add;
  assert(((int (*)(int, int))other)(2, 3) == 5);
  int* null = 1 - 1;
  assert(null == NULL && (char*)null == (char*)0 && !null && any != null && other != 0);
  const long* qualified = &object;
  assert(qualified == &object);
}
