/* The x86-64 psABI leaves a _BitInt's unused bits unspecified, so they may be zero in a negative value. */
#ifdef __BITINT_MAXWIDTH__
_BitInt(29) a[32];
long b[32];
volatile unsigned bits = 0x1fffffff;
__attribute__((noinline)) void f1(void) {
  for (int c = 0; c < 8; c++) {
    b[c * 4] = a[31 - c * 4];
    b[c * 4 + 1] = a[30 - c * 4];
    b[c * 4 + 2] = a[29 - c * 4];
    b[c * 4 + 3] = a[28 - c * 4];
  }
}
int main() {
  unsigned d = bits;
  __builtin_memcpy(&a[31], &d, 4);
  f1();
  __builtin_printf("%ld\n", b[0]);
}
#else
int main() {
  __builtin_printf("it needs _BitInt\n");
  return 77;
}
#endif
