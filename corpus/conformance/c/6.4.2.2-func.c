// C11 6.4.2.2: __func__ is a static array that holds the function's name.

#include <assert.h>
#include <string.h>

static const char* own_name(void) { return __func__; }

int main(void) {
  assert(strcmp(own_name(), "own_name") == 0);
  assert(own_name() == own_name());
  assert(sizeof __func__ == 5 && __func__[0] == 'm');
  assert(_Generic(&__func__[0], const char*: 1, default: 0));
}
