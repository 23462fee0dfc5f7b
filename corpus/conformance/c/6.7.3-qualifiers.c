// C11 6.7.3: Qualifiers pass to elements and members, and restrict changes no result.

#include <assert.h>

static void add(int n, int* restrict to, const int* restrict a, const int* restrict b) {
  while (n--)
    to[n] = a[n] + b[n];
}

static int reread(const int* fixed, int* same) {
  int before = *fixed;
  return ++*same, *fixed - before;
}

int main(void) {
  typedef int row[2];
  const row fixed = {1, 2};
  const struct {
    int member;
  } record = {3};
  assert(_Generic(&fixed[0], const int*: 1, default: 0) && _Generic(&record.member, const int*: 1, default: 0));
  int items[4] = {0, 0, 5, 6};
  add(2, items, items + 2, items + 2);
  assert(items[0] == 10 && items[1] == 12);
  assert(reread(items, items) == 1);
}
