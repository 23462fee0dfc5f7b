int a[2], b;
__int128 c;
int main() {
  for (; c < 1; c++) {
    a[c + 1] = 1;
    b = a[1];
  }
  __builtin_printf("%d\n", b);
}
