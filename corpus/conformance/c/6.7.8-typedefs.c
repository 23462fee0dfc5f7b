// C11 6.7.8: A typedef is another name for a type, and can be hidden.

#include <assert.h>

typedef int number, *pointer, function(int), open[];
typedef int number;
static function negate;
static int negate(int x) { return -x; }

int main(void) {
  number n = 1;
  const pointer fixed = &n;
  *fixed = 2;
  open two = {1, 2}, three = {1, 2, 3};
  assert(n == 2 && sizeof two == 2 * sizeof(int) && sizeof three == 3 * sizeof(int));
  function* call = negate;
  assert(call(n) == -2);
  {
    unsigned number = 3;
    assert((number)-1 == 2);
  }
}
