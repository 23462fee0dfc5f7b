// C11 6.4.5: Adjacent literals are joined after their escapes are read.

#include <assert.h>
#include <stddef.h>
#include <string.h>

int main(void) {
  assert(sizeof "" == 1 && sizeof "a\0b" == 4 && "a\0b"[2] == 'b');
  assert(sizeof("\x1" "2") == 3 && ("\x1" "2")[1] == '2');
  assert(sizeof "\1234" == 3 && "\1234"[0] == 0123);
  assert(sizeof("a" L"b") == 3 * sizeof(wchar_t) && ("a" L"b")[0] == L'a');
  assert(strcmp(u8"\u00e9", "\xc3\xa9") == 0);
  assert(u"\u20ac"[0] == 0x20ac && U"\U0001F600"[0] == 0x1f600 && sizeof U"ab" == 3 * sizeof U'a');
}
