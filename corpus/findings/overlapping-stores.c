int a[9], b[10], *c = b;
int main() {
  for (int d = 0; d < 8; d++) {
    c[d]--;
    a[d + 1] = a[d] ? 0 : c[d + 1];
    c[d + 2] = 0;
  }
  __builtin_printf("%d\n", a[1]);
}
