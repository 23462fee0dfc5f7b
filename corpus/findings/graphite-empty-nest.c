int a[2], b = 1, c = 1, d;
int main() {
  for (; b; b--)
    for (int e = 0; e != d; e++) {
      c = 0;
      a[e]--;
    }
  __builtin_printf("%d\n", c);
}
