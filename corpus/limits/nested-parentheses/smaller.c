/* 1 nested parentheses. EACH(m) stands for m(0) m(1) and so on, N times. */
#define N 1
#define EACH(m) m(00)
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
