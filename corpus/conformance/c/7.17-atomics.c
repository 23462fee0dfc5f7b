// C11 7.17: Atomic operations give the values that plain ones would.

#include <assert.h>
#include <limits.h>
#ifndef __STDC_NO_ATOMICS__
#include <stdatomic.h>
#endif

int main(void) {
#ifndef __STDC_NO_ATOMICS__
  static atomic_int n;
  assert(atomic_fetch_add(&n, 5) == 0 && n++ == 5 && (n *= 2) == 12);
  assert(atomic_exchange(&n, INT_MAX) == 12 && atomic_fetch_add(&n, 1) == INT_MAX && n == INT_MIN);
  int hoped = 1;
  assert(!atomic_compare_exchange_strong(&n, &hoped, 2) && hoped == INT_MIN);
  assert(atomic_compare_exchange_strong(&n, &hoped, 2) && atomic_load_explicit(&n, memory_order_acquire) == 2);
#endif
}
