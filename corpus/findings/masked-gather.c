char a[63];
int b[64], c;
int main() {
  for (c = 0; c < 32; ++c)
    a[2 * c] = b[3 * c & 63] ? 0 : 1;
  __builtin_printf("%d\n", a[46]);
}
