// C11 6.2.7: Two declarations of one thing add up.

#include <assert.h>

extern int table[];
int table[3] = {1, 2, 3};
extern int table[];
static int last(int (*)[]);
static int last(int (*row)[3]) { return (*row)[2]; }

int main(void) {
  assert(sizeof table == 3 * sizeof(int));
  assert(last(&table) == 3);
  int(*unknown)[] = &table, (*known)[3] = &table;
  assert(sizeof *(table[0] ? unknown : known) == sizeof table);
}
