// C++14 [except.spec] noexcept is known at compile time, and an exception that meets it ends the program.

#include <cassert>
#include <cstdlib>
#include <exception>

struct Quiet {};
struct Loud {
  Loud() noexcept(false) {}
};

struct Holder {
  Loud loud;
};
static void raise() { throw 1; }
static void (*volatile hidden)() = raise;
static void wall() noexcept { hidden(); }

int main() {
  static_assert(noexcept(Quiet()) && !noexcept(Holder()) && noexcept(wall()) && !noexcept(raise()), "");
  std::set_terminate([] { std::_Exit(0); });
  try {
    wall();
  } catch (...) {
  }
  return 1;
}
