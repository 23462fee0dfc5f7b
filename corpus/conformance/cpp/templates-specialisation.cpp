// C++14 [temp.class.spec] [temp.func.order] The most specialised template is chosen.

#include <cassert>

template <class T, class U>
struct Pick {
  enum { value = 0 };
};
template <class T, class U>
struct Pick<T*, U> {
  enum { value = 1 };
};
template <class T>
struct Pick<T*, T*> {
  enum { value = 2 };
};
template <>
struct Pick<int*, int*> {
  enum { value = 3 };
};
template <class T>
int choose(T) {
  return 0;
}
template <class T>
int choose(T*) {
  return 1;
}
template <class T>
int choose(const T*) {
  return 2;
}
int choose(long) { return 3; }
template <class T>
int& counter() {
  static int count;
  return count;
}

int main() {
  assert((Pick<int, int>::value == 0 && Pick<char*, int*>::value == 1));
  assert((Pick<char*, char*>::value == 2 && Pick<int*, int*>::value == 3));
  int object = 0;
  assert(choose(1) == 0 && choose(&object) == 1 && choose("") == 2 && choose(1L) == 3 && choose<>(1L) == 0);
  ++counter<int>();
  assert(counter<signed>() == 1 && counter<long>() == 0);
}
