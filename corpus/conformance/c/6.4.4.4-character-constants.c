// C11 6.4.4.4: A character constant is an int, with the value that a char would have.

#include <assert.h>
#include <stddef.h>

int main(void) {
  assert(sizeof 'a' == sizeof(int));
  assert('\0' == 0 && '\101' == 65 && '\x41' == 65 && '\x0000041' == 65);
  assert('\377' == (char)255);
  assert('9' - '0' == 9 && '\"' == '"' && '\?' == '?' && '\'' == "'"[0]);
  assert(_Generic(L'a', wchar_t: 1, default: 0) && L'\x7f' == 127);
}
