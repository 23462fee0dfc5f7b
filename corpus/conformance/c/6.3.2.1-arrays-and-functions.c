// C11 6.3.2.1: An array or a function becomes a pointer, except under sizeof and &.

#include <assert.h>
#include <stddef.h>

static int seven(void) { return 7; }
static size_t size_of(int items[5]) { return sizeof &items[0]; }

int main(void) {
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  assert(sizeof grid == 6 * sizeof(int) && sizeof *grid == 3 * sizeof(int));
  assert(sizeof((void)0, grid) == sizeof(int(*)[3]) && size_of(grid[0]) == sizeof(int*));
  assert((char*)(&grid + 1) - (char*)grid == sizeof grid);
  assert(**(grid + 1) == 4);
  assert(seven == &seven && (***seven)() == 7);
}
