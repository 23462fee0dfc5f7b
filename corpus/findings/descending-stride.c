int a[5], b[1];
__attribute__((noinline)) int f1(int c) {
  return 1;
}
void f2() {
  for (int c = 2; c > -1; c--)
    a[c * 2] = f1(*b | a[c]);
}
int main() {
  f2();
  __builtin_printf("%d\n", *a);
}
