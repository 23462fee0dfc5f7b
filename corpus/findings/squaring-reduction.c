int a, b = 2;
int main() {
  for (; a < 18; ++a)
    b *= (long)b;
  __builtin_printf("%d\n", b);
}
