// C++14 [except.handle] The first handler that fits is taken, with no arithmetic conversion.

#include <cassert>

struct Pad {
  int pad = 1;
};
struct Base {
  int value = 2;
};
struct Derived : Pad, Base {};
struct Hidden : private Base {};
template <class T>
int handler_of(T thrown) {
  try {
    throw thrown;
  } catch (long) {
    return 1;
  } catch (const Base& base) {
    return base.value;
  } catch (const Base* base) {
    return base ? base->value + 1 : 4;
  } catch (...) {
    return 5;
  }
}

int main() {
  Derived derived;
  assert(handler_of(1L) == 1 && handler_of(1) == 5);
  assert(handler_of(derived) == 2 && handler_of(&derived) == 3);
  assert(handler_of(nullptr) == 4 && handler_of(Hidden()) == 5);
}
