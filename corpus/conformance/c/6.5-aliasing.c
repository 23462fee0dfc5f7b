// C11 6.5: An object may be reached through its own type, that of the other sign, a character, or a record that holds
// it.

#include <assert.h>
#include <stddef.h>

struct pair {
  int first, second;
};
static int by_sign(int* a, unsigned* b) { return *a = 1, *b = 2, *a; }
static long by_bytes(long* a, unsigned char* b) {
  *a = 1;
  for (size_t at = 0; at < sizeof *a; at++)
    b[at] = 0;
  return *a;
}

static int by_record(int* a, struct pair* b) { return *a = 1, *b = (struct pair){3, 4}, *a; }

int main(void) {
  int (*volatile sign)(int*, unsigned*) = by_sign;
  long (*volatile bytes)(long*, unsigned char*) = by_bytes;
  int (*volatile record)(int*, struct pair*) = by_record;
  struct pair pair;
  long wide;
  assert(sign(&pair.first, (unsigned*)&pair.first) == 2);
  assert(bytes(&wide, (unsigned char*)&wide) == 0);
  assert(record(&pair.second, &pair) == 4);
}
