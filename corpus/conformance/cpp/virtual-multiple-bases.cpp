// C++14 [class.mi] A call through a second base adjusts this, and a covariant result too.

#include <cassert>

static int destroyed;
struct Left {
  long left = 1;
  virtual long get() { return left; }
  virtual ~Left() { destroyed += 1; }
};

struct Right {
  long right = 2;
  virtual long get() { return right; }
  virtual Right* self() { return this; }
  virtual ~Right() { destroyed += 10; }
};

struct Both : Left, Right {
  long own = 4;
  long get() override { return left + right + own; }
  Both* self() override { return this; }
  ~Both() override { destroyed += 100; }
};

int main() {
  Both* both = new Both;
  Right* volatile right = both;
  assert(right->get() == 7 && right->self() == right && static_cast<Both*>(right) == both);
  Both* volatile null = nullptr;
  assert(static_cast<Right*>(null) == nullptr);
  delete right;
  assert(destroyed == 111);
}
