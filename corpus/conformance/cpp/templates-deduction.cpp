// C++14 [temp.deduct] Deduction keeps references and lengths, and a failed substitution is no error.

#include <cassert>
#include <cstddef>
#include <type_traits>

template <class T>
int category(T&&) {
  return std::is_lvalue_reference<T>::value + 2 * std::is_const<std::remove_reference_t<T>>::value;
}
template <class T, std::size_t N>
std::size_t length(T (&)[N]) {
  return N;
}
template <class T>
auto size_of(const T& value, int) -> decltype(value.size()) {
  return value.size();
}
template <class T>
int size_of(const T&, long) {
  return -1;
}
struct Sized {
  int size() const { return 4; }
};

int main() {
  int plain = 0, items[7];
  const int fixed = 0;
  assert(category(1) == 0 && category(plain) == 1 && category(fixed) == 3);
  assert(length(items) == 7 && length("ab") == 3);
  assert(size_of(Sized(), 0) == 4 && size_of(plain, 0) == -1);
}
