// C11 6.7.6: Declarators nest, and parameters of array and function type are pointers.

#include <assert.h>

static int rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
static int (*row(int at))[3] { return rows + at; }
static int (*(*chooser(void))(int))[3] { return row; }
static int apply(int (*function(int))[3], int at[static const 1]) { return (*function(*at))[0]; }

int main(void) {
  int *pointers[2] = {rows[0], rows[1]}, (*whole)[2][3] = &rows, (one) = 1;
  assert(pointers[1][2] == 6 && (*whole)[0][1] == 2);
  assert((*chooser()(1))[1] == 5 && apply(row, &one) == 4);
  assert(sizeof(int* [3]) == 3 * sizeof(int*) && sizeof *(int(*)[3])0 == 3 * sizeof(int));
}
