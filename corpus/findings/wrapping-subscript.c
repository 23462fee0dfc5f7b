int a[28];
int main() {
  for (int b = 2147483619; b < 2147483647; b++)
    a[15] += a[b - 2147483619] ^ 1;
  __builtin_printf("%d\n", a[15]);
}
