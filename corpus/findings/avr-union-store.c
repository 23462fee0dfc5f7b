int a, b;
union {
  long m0;
  int m1[4];
} c[2];
int main() {
  do {
    c[b].m0 = -1;
    int d = c[b].m1[0] | 2;
    do {
      ++a;
      d /= 2;
    } while (d);
    c[b].m0 = 0;
  } while (++b < 0);
  __builtin_printf("%d\n", a);
}
