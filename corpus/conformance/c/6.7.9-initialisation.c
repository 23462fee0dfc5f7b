// C11 6.7.9: Braces may be left out, and whatever has no initialiser is zero.

#include <assert.h>
#include <string.h>

struct mixed {
  int whole;
  double real;
  int* pointer;
  char text[4];
};
static struct mixed lasting;
static int is_zero_after_first(const struct mixed* m) { return m->real == 0 && !m->pointer && m->text[3] == 0; }

int main(void) {
  assert(lasting.whole == 0 && is_zero_after_first(&lasting));
  for (int round = 0; round < 2; round++) {
    struct mixed partial = {round};
    assert(partial.whole == round && is_zero_after_first(&partial));
    memset(&partial, 0x55, sizeof partial);
  }
  int flat[][2] = {1, 2, 3}, braced[2][2] = {{1}, {2}}, scalar = {4};
  assert(sizeof flat == 4 * sizeof(int) && flat[1][0] == 3 && flat[1][1] == 0 && braced[1][0] == 2 && scalar == 4);
  char exact[3] = "abc", roomy[6] = "abc";
  assert(exact[2] == 'c' && roomy[3] == 0 && roomy[5] == 0);
}
