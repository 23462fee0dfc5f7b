// C++14 [class.temporary] A temporary lives to the end of its expression, or as long as its reference.

#include <cassert>

#pragma GCC diagnostic ignored "-Wunused-value"

static long trace;
struct Noted {
  int digit;
  Noted(int digit) : digit(digit) {}
  ~Noted() { trace = trace * 10 + digit; }
};

struct Pair {
  Pair(int first, int second) : value(10 * first + second) {}
  int value;
};

int main() {
  const long during = (Noted(1), Noted(2), trace);
  assert(during == 0 && trace == 21);
  trace = 0;
  {
    const Noted& kept = 3;
    Noted(4).digit == 0 && Noted(5).digit;
    assert(trace == 4 && kept.digit == 3);
  }
  assert(trace == 43);
  int n = 0;
  const auto next = [&] { return ++n; };
  const Pair pair{next(), next()};
  assert(pair.value == 12);
}
