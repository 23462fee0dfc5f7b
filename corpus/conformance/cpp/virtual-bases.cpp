// C++14 [class.mi] A virtual base is shared, and the most derived class builds it.

#include <cassert>

struct Top {
  int value;
  explicit Top(int value) : value(value) {}
  virtual int who() { return 0; }
};

struct Left : virtual Top {
  Left() : Top(1) {}
  int who() override { return value; }
};

struct Right : virtual Top {
  Right() : Top(2) {}
};

struct Bottom : Right, Left {
  Bottom() : Top(3) {}
};

int main() {
  Bottom bottom;
  Left* volatile left = &bottom;
  Right* volatile right = &bottom;
  assert(static_cast<Top*>(left) == static_cast<Top*>(right));
  assert(right->value == 3 && right->who() == 3);
  assert(Left().who() == 1 && Right().value == 2);
}
