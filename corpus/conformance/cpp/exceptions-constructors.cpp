// C++14 [except.ctor] A constructor that throws destroys only the parts that were finished.

#include <cassert>
#include <cstddef>

static long trace;
static int built, freed;
struct Part {
  int digit = ++built;
  Part() {
    if (digit == 3)
      throw digit;
  }
  ~Part() { trace = trace * 10 + digit; }
};

struct Whole : Part {
  Part first, second;
  Whole() try {
  } catch (int) {
    assert(trace == 21);
  }
  ~Whole() { assert(false); }
  static void* operator new(std::size_t size) { return ::operator new(size); }
  static void operator delete(void* memory) { ++freed, ::operator delete(memory); }
};

int main() {
  try {
    new Whole;
    assert(false);
  } catch (int digit) {
    assert(digit == 3 && freed == 1);
  }
  trace = built = 0;
  try {
    Part parts[4];
    assert(false);
  } catch (int) {
    assert(trace == 21);
  }
}
