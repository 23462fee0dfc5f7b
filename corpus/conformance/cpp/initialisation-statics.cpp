// C++14 [basic.start] [stmt.dcl] Statics are built in order, or on first use, and destroyed in reverse.

#include <cassert>
#include <cstdlib>

static long trace;
struct Verdict {
  ~Verdict() { std::_Exit(trace == 123321 ? 0 : 1); }
} verdict;
struct Noted {
  int digit;
  explicit Noted(int digit) : digit(digit) { trace = trace * 10 + digit; }
  ~Noted() { trace = trace * 10 + digit; }
};

extern int constant;
int early = (trace = 0, constant);
int constant = 5;
Noted first(1), second(2);
static int lazily(int digit) {
  static Noted once(digit != 0 ? digit : throw digit);
  return once.digit;
}

int main() {
  assert(trace == 12 && early == 5);
  try {
    lazily(0);
  } catch (int) {
  }
  assert(lazily(3) == 3 && lazily(4) == 3 && trace == 123);
  return 1; // the last destructor has the last word
}
