int a = 8;
int main() {
  __builtin_printf("%d\n", a < 5 ? 5 : a > 4 ? 4 : a);
}
