// C11 6.2.6.1: An object is its bytes.

#include <assert.h>
#include <stddef.h>
#include <string.h>

int main(void) {
  volatile long seed = -123456789;
  long from = seed, to = 0;
  for (size_t at = 0; at < sizeof to; at++)
    ((unsigned char*)&to)[at] = ((unsigned char*)&from)[at];
  assert(to == -123456789);
  double real = 0.375, copy;
  unsigned char bytes[sizeof real];
  memcpy(bytes, &real, sizeof real);
  memcpy(&copy, bytes, sizeof copy);
  assert(copy == 0.375);
  int *pointer = &(int){7}, *other;
  memcpy(&other, &pointer, sizeof other);
  assert(*other == 7);
  memset(&to, 0, sizeof to);
  assert(to == 0);
}
