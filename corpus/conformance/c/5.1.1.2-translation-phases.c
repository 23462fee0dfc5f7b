// C11 5.1.1.2: Lines are spliced before tokens are formed, and a comment becomes one space.

#include <assert.h>
#include <string.h>

#define JOINED 1\
2
#define TEXT(x) #x

int main(void) {
  int spl\
iced = JOINED;
  assert(spliced == 12);
  assert(strcmp(TEXT(a/**/b), "a b") == 0);
  assert(sizeof "/* no comment */" == 17);
  // This comment goes on \
  spliced = 0;
  assert(spliced == 12);
  assert(8 /**/ / 2 == 4);
}
