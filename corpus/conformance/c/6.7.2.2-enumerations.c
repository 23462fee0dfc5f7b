// C11 6.7.2.2: Enumerators are ints that count on from the one before.

#include <assert.h>
#include <limits.h>

enum colour {
  red,
  green = 5,
  blue,
  again = green,
  below = -2,
  next,
  most = INT_MAX,
};

int main(void) {
  assert(red == 0 && blue == 6 && again == 5 && next == -1);
  assert(_Generic(red, int: 1, default: 0));
  volatile enum colour colour = below;
  assert(colour < 0);
  colour = most;
  assert(colour == INT_MAX);
}
