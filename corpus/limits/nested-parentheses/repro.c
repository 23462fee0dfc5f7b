/* 34992 nested parentheses. EACH(m) stands for m(0) m(1) and so on, N times. */
#define N 34992
#define R8(m, i) m(i##0) m(i##1) m(i##2) m(i##3) m(i##4) m(i##5) m(i##6) m(i##7)
#define R64(m, i) R8(m, i##0) R8(m, i##1) R8(m, i##2) R8(m, i##3) R8(m, i##4) R8(m, i##5) R8(m, i##6) R8(m, i##7)
#define R512(m, i) R64(m, i##0) R64(m, i##1) R64(m, i##2) R64(m, i##3) R64(m, i##4) R64(m, i##5) R64(m, i##6) R64(m, i##7)
#define R4096(m, i) R512(m, i##0) R512(m, i##1) R512(m, i##2) R512(m, i##3) R512(m, i##4) R512(m, i##5) R512(m, i##6) R512(m, i##7)
#define R32768(m, i) R4096(m, i##0) R4096(m, i##1) R4096(m, i##2) R4096(m, i##3) R4096(m, i##4) R4096(m, i##5) R4096(m, i##6) R4096(m, i##7)
#define EACH(m) R32768(m, 00) R512(m, 0100) R512(m, 0101) R512(m, 0102) R512(m, 0103) R64(m, 01040) R64(m, 01041) R8(m, 010420) R8(m, 010421) R8(m, 010422) R8(m, 010423) R8(m, 010424) R8(m, 010425)
typedef unsigned T;

#define OPEN(i) (i +
#define CLOSE(i) )
T f(T x) { return EACH(OPEN) x EACH(CLOSE); }

int main(void) {
  for (volatile int step = 0; step < 4; step++) {
    T x = (T)(N * 1UL * step / 3), s = x;
    for (unsigned long i = 0; i < N; i++)
      s += i;
    if (f(x) != s)
      return 1;
  }
  return 0;
}
