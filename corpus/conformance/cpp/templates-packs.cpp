// C++14 [temp.variadic] Packs expand in step, and in order within braces.

#include <cassert>

constexpr long digits() { return 0; }
template <class... Rest>
constexpr long digits(int first, Rest... rest) {
  return first + 10 * digits(rest...);
}
template <int... A>
struct Zip {
  template <int... B>
  static constexpr long with() {
    return digits(A * B...);
  }
};

template <int N>
struct Tag {
  int value = N;
};

template <int... N>
struct All : Tag<N>... {
  long read() const { return digits(Tag<N>::value...); }
};

template <class... T>
long in_order(T... values) {
  long trace = 0;
  const long steps[] = {0, (trace = trace * 10 + values)...};
  return steps[sizeof...(T)];
}

int main() {
  static_assert(Zip<1, 2, 3>::with<1, 2, 3>() == 941, "");
  assert((All<4, 5, 6>().read() == 654));
  assert(in_order() == 0 && in_order(1, 2L, short(3)) == 123);
}
