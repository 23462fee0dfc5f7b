// C++14 [temp.res] A name that depends on no parameter is bound where the template is defined.

#include <cassert>

int pick(long) { return 1; }
int value = 10;
template <class T>
int early(T) {
  return pick(0);
}
template <class T>
int late(T argument) {
  return pick(argument);
}
int pick(int) { return 2; }
namespace other {
struct Type {};
int pick(Type) { return 3; }
} // namespace other
template <class T>
struct Base {
  int value = 20;
};
template <class T>
struct Derived : Base<T> {
  int plain() { return value; }
  int member() { return this->value; }
  void never_used() { T::missing(); }
};

int main() {
  assert(early(0) == 1 && late(0) == 1 && late(other::Type()) == 3);
  assert(Derived<int>().plain() == 10 && Derived<int>().member() == 20);
}
