int a[5] = {0, 0, 0, 0, 2};
int main() {
  *a = 1 - __builtin_clz(a[4]);
  a[1] = 1 - __builtin_clz(a[1] | 1);
  __builtin_printf("%d\n", *a);
}
