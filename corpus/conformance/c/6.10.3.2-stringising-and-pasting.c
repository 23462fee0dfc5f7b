// C11 6.10.3.2: # and ## take their operands as they are written.

#include <assert.h>
#include <string.h>

#define TEXT(...) #__VA_ARGS__
#define EXPANDED(x) TEXT(x)
#define JOIN(a, b) a##b
#define ONE 1
#define ONE2 7

int main(void) {
  assert(strcmp(TEXT(ONE), "ONE") == 0 && strcmp(EXPANDED(ONE), "1") == 0);
  assert(strcmp(TEXT(  a   +  b, c ), "a + b, c") == 0 && sizeof TEXT() == 1);
  assert(strcmp(TEXT("q\n" '\''), "\"q\\n\" '\\''") == 0);
  assert(JOIN(ONE, 2) == 7 && JOIN(, 3) == 3 && JOIN(4, ) == 4 && JOIN(1e, 2) == 100);
  int n = 1;
  n JOIN(<<, =) 3;
  assert(n == 8);
}
