// C11 6.8.4.2: Control goes to the matching case, wherever it is, and falls through.

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

static int fall(long long value) {
  int trace = 0;
  switch (value) {
  case LLONG_MIN: trace += 1;
  default: trace += 10;
  case 0x100000000: trace += 100; break;
  case 0: trace += 1000;
  }
  return trace;
}

static int unrolled(int count) {
  int done = 0, rounds = (count + 2) / 3;
  switch (count % 3) {
  case 0: do { done++;
    case 2: done++;
    case 1: done++;
    } while (--rounds > 0);
  }
  return done;
}

int main(void) {
  volatile long long zero = 0;
  assert(fall(zero + LLONG_MIN) == 111 && fall(zero + 5) == 110 && fall(zero + 0x100000000) == 100 &&
         fall(zero) == 1000);
  for (int count = 1; count < 8; count++)
    assert(unrolled(count + (int)zero) == count);
  switch ((unsigned char)(zero - 1)) {
  case -1: abort();
  case UCHAR_MAX: return 0;
  }
  abort();
}
