// C11 6.10.8: The predefined macros, and #line.

#include <assert.h>
#include <string.h>

#define HERE __LINE__

int main(void) {
  assert(__STDC__ == 1 && __STDC_VERSION__ >= 201112L);
  assert(sizeof __DATE__ == 12 && sizeof __TIME__ == 9 && __TIME__[2] == ':');
#line 500 "other.c"
  assert(__LINE__ == 500 && strcmp(__FILE__, "other.c") == 0);
  assert(HERE == 501);
#define TARGET 70
#line TARGET
  assert(__LINE__ == 70);
}
