// C++14 [expr.dynamic.cast] [expr.mptr.oper] Casts and pointers to members follow the dynamic type.

#include <cassert>
#include <typeinfo>

struct Left {
  virtual ~Left() = default;
};
struct Right {
  int field = 5;
  virtual int get() { return 1; }
};

struct Both : Left, Right {
  int get() override { return field + 1; }
};

int main() {
  Both both;
  Left alone, *volatile left = &both, *volatile other = &alone;
  assert(dynamic_cast<Right*>(left) == &both && dynamic_cast<Right*>(other) == nullptr);
  assert(dynamic_cast<void*>(static_cast<Right*>(&both)) == &both);
  int (Both::* volatile method)() = &Right::get;
  int Both::* volatile field = &Right::field;
  assert((both.*method)() == 6 && both.*field == 5);
  try {
    (void)dynamic_cast<Both&>(*other);
  } catch (const std::bad_cast&) {
    return 0;
  }
  return 1;
}
