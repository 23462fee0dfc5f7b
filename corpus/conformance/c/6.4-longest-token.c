// C11 6.4: A token is the longest run of characters that can be one.

#include <assert.h>
#include <string.h>

#define TEXT(x) #x

int main(void) {
  int a = 1, b = 2;
  assert(a+++b == 3 && a == 2 && b == 2);
  assert(a---b == 0 && a == 1);
  assert(a - -b == 3 && a+ +b == 3);
  int steps = 0;
  while (b-->0)
    steps++;
  assert(steps == 2);
  assert(0xe + 1 == 15 && strcmp(TEXT(0xe+1), "0xe+1") == 0);
}
