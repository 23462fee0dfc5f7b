int a[11], b = 8;
int main() {
  for (; b; b--) {
    a[b + 2] = 1;
    a[b] = 0;
  }
  __builtin_printf("%d\n", a[4]);
}
