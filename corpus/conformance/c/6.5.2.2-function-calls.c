// C11 6.5.2.2: Arguments are copies, converted as if by assignment.

#include <assert.h>
#include <limits.h>

struct big {
  long items[9];
  char tail;
};
static struct big bump(struct big copy) { return copy.items[8]++, copy.tail++, copy; }
static double mixed(char a, double b, long long c, float d, short e, double f, int g, float h, long i, char j) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

static int narrow(unsigned char value) { return value; }
static int odd(unsigned n);
static int even(unsigned n) { return n == 0 || odd(n - 1); }
static int odd(unsigned n) { return n != 0 && even(n - 1); }

int main(void) {
  struct big (*volatile call)(struct big) = bump;
  struct big a = {{[8] = 1}, 2}, b = call(call(a));
  assert(a.items[8] == 1 && a.tail == 2 && b.items[8] == 3 && b.tail == 4);
  double (*volatile many)(char, double, long long, float, short, double, int, float, long, char) = mixed;
  assert(many(1, 2, 3, 4, 5, 6, 7, 8, 9.9, 10) == 385);
  volatile int minus = -1;
  assert(narrow(minus) == UCHAR_MAX);
  assert(even(10) && odd(7));
}
