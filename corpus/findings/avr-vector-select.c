typedef int V1 __attribute__((vector_size(32)));
V1 a, b, c;
typedef int V2 __attribute__((vector_size(16)));
V2 d;
int main() {
  int e = a[d[0]];
  V1 f = a * 3, g = a * (V1){0, 0, 0, 0, 0, 1, 0, 0, 9, 0, 0, 9, 9, 9, 9};
  V2 h = (V2){0, 1} * (d >> 1);
  a[1] = a[4] ? 0 : 3 * e;
  b = f;
  c = g;
  d = h;
  __builtin_printf("%d\n", a[1]);
}
