/* 2560 dense cases. EACH(m) stands for m(0) m(1) and so on, N times. */
#define N 2560
#define R8(m, i) m(i##0) m(i##1) m(i##2) m(i##3) m(i##4) m(i##5) m(i##6) m(i##7)
#define R64(m, i) R8(m, i##0) R8(m, i##1) R8(m, i##2) R8(m, i##3) R8(m, i##4) R8(m, i##5) R8(m, i##6) R8(m, i##7)
#define R512(m, i) R64(m, i##0) R64(m, i##1) R64(m, i##2) R64(m, i##3) R64(m, i##4) R64(m, i##5) R64(m, i##6) R64(m, i##7)
#define EACH(m) R512(m, 00) R512(m, 01) R512(m, 02) R512(m, 03) R512(m, 04)
typedef unsigned long long T;

#define CASE(i) case i: return (x ^ 5) * (i | 1);
T f(T x) {
  switch ((unsigned long)x) { EACH(CASE) }
  return x;
}

int main(void) {
  for (volatile int step = 0; step < 4; step++) {
    T x = (T)(N * 1UL * step / 3), s = x;
    for (unsigned long i = 0; i < N; i++)
      s = x == i ? (x ^ 5) * (i | 1) : s;
    if (f(x) != s)
      return 1;
  }
  return 0;
}
