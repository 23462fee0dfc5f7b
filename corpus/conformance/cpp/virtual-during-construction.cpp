// C++14 [class.cdtor] While a base is built or destroyed, it is the dynamic type.

#include <cassert>
#include <typeinfo>

static long trace;
struct Base {
  Base() { note(); }
  virtual ~Base() { note(); }
  virtual int digit() const { return 1; }
  void note() const { trace = trace * 10 + digit(); }
};

struct Middle : virtual Base {
  Middle() {
    note();
    assert(typeid(*this) == typeid(Middle));
  }
  ~Middle() override { note(); }
  int digit() const override { return 2; }
};

struct Last : Middle {
  int digit() const override { return 3; }
};

int main() {
  Last().note();
  assert(trace == 12321);
}
