// C11 6.7.6.2: A length is fixed when its declaration is reached.

#include <assert.h>
#include <stdlib.h>

#ifndef __STDC_NO_VLA__
static int corner(int rows, int columns, int grid[rows][columns]) { return grid[rows - 1][columns - 1]; }
#endif

int main(void) {
#ifndef __STDC_NO_VLA__
  volatile int three = 3;
  int n = three;
  typedef int row[n];
  n++;
  row grid[n];
  assert(sizeof(row) == 3 * sizeof(int) && sizeof grid == 12 * sizeof(int));
  grid[3][2] = 42;
  assert(corner(4, 3, grid) == 42);
  row* walker = grid;
  assert(&(*(walker + 3))[2] == &grid[3][2]);
  // Each is freed on leaving its scope, or the stack would run out.
  for (long round = 0; round < 100000; round++) {
    volatile char scratch[three * 50];
    scratch[149] = 1;
    if (scratch[149])
      continue;
    abort();
  }
#endif
}
