_Bool a;
typedef unsigned char V1 __attribute__((vector_size(8)));
V1 b, c = {0, 1}, d, e, f, g;
typedef char V2 __attribute__((vector_size(8)));
__attribute__((noinline)) void f1() {
  b = (V1)(V2)(c >= c) * b;
  V1 h = c % c[1] * (c >> 1), i = (V1)(V2)(h >= b), j = (V1)(V2)(c == i);
  d = h;
  e = i;
  f = (j & c | ~j & h) % (V1){5, 1, 5, 5, 5, 5, 5, 5};
  a = i[6] >> 2 | i[6] >> 1;
  g = (V1)(V2)(c != h);
}
int main() {
  f1();
}
