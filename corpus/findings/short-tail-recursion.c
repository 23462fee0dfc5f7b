int a = 1;
short f1(int b) {
  return b ? f1(0) + -3 : 32768;
}
int main() {
  if (0 > f1(1))
    a = 0;
  __builtin_printf("%d\n", a);
}
