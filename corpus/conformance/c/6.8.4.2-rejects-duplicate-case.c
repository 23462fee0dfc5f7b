// C11 6.8.4.2: No two cases may have the same value after conversion.

int f(unsigned value) {
  switch (value) {
  case -1: return 1;
  case ~0U: return 2;
  }
  return 0;
}
