int a = 1, b, c = 1;
__attribute__((noinline)) int f1(int *d) {
  *d = 0;
  return c ? f1(&c) : 0;
}
int main() {
  for (; a; a--) {
    int d = f1(&b);
    b = c;
  }
  __builtin_printf("%d\n", b);
}
