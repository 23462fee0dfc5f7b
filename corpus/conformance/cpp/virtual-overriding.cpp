// C++14 [class.virtual] A call goes to the final overrider, with the default arguments of the static type.

#include <cassert>

struct Base {
  virtual int value(int scale = 1) const { return scale; }
  virtual Base* self() { return this; }
  int plain() const { return 1; }
  virtual ~Base() = default;
};

struct Middle : Base {
  int value(int scale = 2) const override { return 10 * scale; }
  int plain() const { return 2; }
};

struct Last final : Middle {
  Last* self() override { return this; }
};

int main() {
  Last last;
  Base* volatile base = &last;
  assert(base->value() == 10 && last.value() == 20 && base->Base::value() == 1);
  assert(base->plain() == 1 && base->self() == &last);
  Base sliced = last;
  assert(sliced.value() == 1);
}
