int a, b[1];
long long c[128];
int _setjmp(void *);
void _longjmp(void *, int);
void f1(int *__restrict d) {
  if (!_setjmp(c)) {
    *d = 1;
    _longjmp(c, 0);
    *d = 0;
  } else
    a = *d;
}
int main() {
  f1(b);
  __builtin_printf("%d\n", a);
}
