int a, b[1][3];
long long c[128];
int f1() {
  return a;
}
int _setjmp(void *);
void _longjmp(void *, int);
int main() {
  **b = f1();
  for (int d = 3; d; d--)
    if (!_setjmp(c)) {
      (*b)[d - 1]--;
      _longjmp(c, 0);
    } else
      a = d * 2 - 2;
}
