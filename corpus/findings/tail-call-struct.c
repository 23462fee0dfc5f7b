struct S2 {
  int m0, m1, m2, m3;
};
struct S1 {
  struct S2 m0;
  int m1;
} a[1], b = {{1}};
int f1(int c, struct S1 d) {
  return c ? f1(c - 1, b) : 0;
}
int main() {
  f1(1, *a);
  __builtin_printf("%d\n", a->m0.m0);
}
