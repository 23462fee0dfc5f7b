int a;
struct S1 {
  long long m0, m1, m2;
} b;
__attribute__((noinline)) void f1(struct S1 c) {
  a = c.m2;
}
int main() {
  f1(b);
  __builtin_printf("%d\n", a);
}
