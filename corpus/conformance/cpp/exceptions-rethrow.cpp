// C++14 [except.throw] A rethrow passes on the same object, which lives until its last handler ends.

#include <cassert>
#include <exception>

static int alive;
struct Error {
  int value = 1;
  Error() { ++alive; }
  Error(const Error& other) : value(other.value) { ++alive; }
  ~Error() { --alive; }
};

int main() {
  std::exception_ptr kept;
  try {
    try {
      throw Error();
    } catch (Error& error) {
      error.value = 2;
      try {
        throw 0;
      } catch (int) {
      }
      throw;
    }
  } catch (Error& error) {
    assert(error.value == 2 && alive == 1);
    kept = std::current_exception();
  }
  assert(alive >= 1);
  try {
    std::rethrow_exception(kept);
  } catch (const Error& error) {
    assert(error.value == 2);
  }
  kept = nullptr;
  assert(alive == 0);
}
