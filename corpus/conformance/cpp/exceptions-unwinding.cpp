// C++14 [except.ctor] Unwinding destroys what was built, in reverse.

#include <cassert>

static long trace;
struct Noted {
  int digit;
  ~Noted() { trace = trace * 10 + digit; }
};

static void descend(int depth) {
  Noted own{depth};
  if (depth == 3)
    throw depth;
  descend(depth + 1);
  Noted never{9};
}

int main() {
  try {
    Noted outer{7};
    descend(1);
    assert(false);
  } catch (int depth) {
    assert(depth == 3 && trace == 3217);
  }
  assert(trace == 3217);
}
