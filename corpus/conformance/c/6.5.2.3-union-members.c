// C11 6.5.2.3: A union's bytes may be read as another member, and its structs share what they start with.

#include <assert.h>
#include <stddef.h>

union shape {
  struct {
    int kind;
    long side;
  } square;
  struct {
    int kind;
    char name[3];
  } other;
};

int main(void) {
  union shape shape = {.square = {4, 5}};
  assert(shape.other.kind == 4);
  shape.other.kind = 6;
  assert(shape.square.kind == 6);
  assert((void*)&shape == &shape.square && (void*)&shape == &shape.other);
  union {
    unsigned long word;
    unsigned char bytes[sizeof(long)];
  } view = {0x0102};
  int sum = 0;
  for (size_t at = 0; at < sizeof view.bytes; at++)
    sum += view.bytes[at];
  assert(sum == 3);
}
