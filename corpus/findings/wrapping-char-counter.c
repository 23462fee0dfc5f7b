unsigned a;
int main() {
  char b = 125;
  while (a < 200) {
    a += 3;
    ++b;
  }
  __builtin_printf("%d\n", b);
}
