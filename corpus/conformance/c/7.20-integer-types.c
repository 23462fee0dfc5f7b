// C11 7.20: The exact-width types have those widths, and intptr_t holds a pointer.

#include <assert.h>
#include <limits.h>
#include <stdint.h>

int main(void) {
  assert(sizeof(int8_t) * CHAR_BIT == 8 && sizeof(uint16_t) * CHAR_BIT == 16 && sizeof(int64_t) * CHAR_BIT == 64);
  volatile int minus = -1;
  assert((uint8_t)minus == UINT8_MAX && (uint32_t)minus == UINT32_MAX && (uint64_t)minus == UINT64_MAX);
  assert(INT16_MIN == -32767 - 1 && INT32_MAX == 2147483647 && INT64_MIN + INT64_MAX == -1);
  int object;
  volatile uintptr_t number = (uintptr_t)(void*)&object;
  assert((void*)number == &object);
}
