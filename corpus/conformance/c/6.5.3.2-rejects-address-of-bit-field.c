// C11 6.5.3.2: & must not be applied to a bit-field.

struct {
  unsigned bits : 3;
} s;

void* f(void) { return &s.bits; }
