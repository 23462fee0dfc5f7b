// C11 6.6: What is worked out in translation equals what is worked out at run time.

#include <assert.h>
#include <limits.h>

static int items[4];
static struct {
  char a;
  int b[2];
} record;
static int *const element = &items[3] - 1, *const member = record.b + 1;
static const double real = 1 / 4.0 + (int)2.9;
enum {
  skipped = 2 || 1 / 0,
  mixed = -7 / 2 * 10 + -7 % 2,
  cast = (unsigned char)-1,
  size = sizeof items / sizeof *items
};

int main(void) {
  volatile int seven = 7;
  assert(element == items + 2 && member == &record.b[1] && real == 2.25);
  assert(skipped == 1 && mixed == -seven / 2 * 10 + -seven % 2 && cast == UCHAR_MAX);
  char sized[size > 3 ? size : -1];
  assert(sizeof sized == 4);
}
