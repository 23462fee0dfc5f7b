// C11 6.5.16: A struct with a const member is no modifiable lvalue.

struct fixed {
  int free;
  const int bound;
} a, b;

void f(void) { a = b; }
