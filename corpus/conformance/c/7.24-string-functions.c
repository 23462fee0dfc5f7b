// C11 7.24: The functions that compilers expand in line keep their meaning.

#include <assert.h>
#include <stddef.h>
#include <string.h>

int main(void) {
  char text[12] = "abcdefgh";
  volatile size_t five = 5;
  assert(memmove(text + 2, text, 5) == text + 2 && strcmp(text, "ababcdeh") == 0);
  assert(memmove(text, text + 1, five) == text && strcmp(text, "babcddeh") == 0);
  assert(memcmp("\x80", "\x7f", 1) > 0 && strcmp("a\xff", "ab") > 0 && strcmp("a", "ab") < 0);
  assert(memcmp("a\0b", "a\0c", 3) < 0 && memcmp(text, "x", five - 5) == 0);
  text[five] = 0;
  assert(strlen(text) == 5 && strlen("ab\0cd") == 2);
  memset(text + 1, 'z', 3);
  assert(strcmp(text, "bzzzd") == 0);
}
