#ifdef __BITINT_MAXWIDTH__
int a;
int main() {
  unsigned b = 1 ^ a;
  for (int c = 0; c < 8; c++)
    b = b & 1 ? (unsigned _BitInt(21))b >> 1 ^ 18717959 : b >> 1;
  a = b;
  __builtin_printf("%d\n", a);
}
#else
int main() {
  __builtin_printf("it needs _BitInt\n");
  return 77;
}
#endif
