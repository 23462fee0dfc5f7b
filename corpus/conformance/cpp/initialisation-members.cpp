// C++14 [class.base.init] Virtual bases come first, then bases, then members as they are declared.

#include <cassert>

#pragma GCC diagnostic ignored "-Wreorder"

static long long trace;
template <int N>
struct Noted {
  Noted(int = 0) { trace = trace * 10 + N; }
  ~Noted() { trace = trace * 10 + N; }
};

struct Middle : Noted<3>, virtual Noted<1> {};
struct Whole : Noted<2>, Middle {
  Noted<4> first;
  Noted<5> second;
  int given = 1, derived = given + 1;
  explicit Whole(int value) : given(value), second(0), first(0) {}
  Whole() : Whole(7) { trace = trace * 10 + 6; }
};

int main() {
  {
    Whole whole;
    assert(trace == 123456 && whole.derived == 8);
    trace = 0;
  }
  assert(trace == 54321);
}
