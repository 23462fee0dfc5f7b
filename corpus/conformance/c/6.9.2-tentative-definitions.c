// C11 6.9.2: Tentative definitions make one object, which is zero unless one of them says otherwise.

#include <assert.h>

int repeated, repeated;
int given;
int given = 3;
extern int given;
static int inner;
static int* address = &inner;
static int inner = 4;
int open[];

int main(void) {
  assert(repeated == 0 && given == 3);
  assert(address == &inner && *address == 4);
  assert(open[0]++ == 0 && open[0] == 1);
}
