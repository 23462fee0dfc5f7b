// C11 6.5.7: A shift has the type of its promoted left operand, and carries across words.

#include <assert.h>

int main(void) {
  volatile unsigned long long bits = 0x8000000180000001;
  volatile int count = 32;
  assert(bits >> count == 0x80000001 && (bits << count & 0xffffffffffffffff) == 0x8000000100000000);
  assert(bits >> (count - 1) == 0x100000003 && bits >> (count + 31) == 1 && bits << (count - 32) == bits);
  volatile unsigned char byte = 0x81;
  assert(byte << 4 == 0x810 && byte >> 7LL == 1 && sizeof(byte << 1LL) == sizeof(int));
  for (int at = 0; at < 31; at++)
    assert(0x40000000L >> at == 1L << (count - 2 - at));
}
