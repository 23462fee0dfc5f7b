// C11 6.5.8: Comparisons give 0 or 1, and order the parts of one object.

#include <assert.h>
#include <limits.h>

int main(void) {
  volatile long long low = -0x100000000, high = 0xffffffff;
  assert((low < high) == 1 && (low >= high) == 0 && (unsigned long long)low > (unsigned long long)high);
  volatile int least = INT_MIN, most = INT_MAX;
  assert(least < most && !(most <= least));
  struct {
    int first, second[2];
  } s;
  assert(&s.first < &s.second[0] && s.second + 2 > s.second + 1 && (void*)&s == &s.first);
  volatile double zero = 0;
  assert(zero == -zero && zero <= -zero && !(zero > -zero));
}
