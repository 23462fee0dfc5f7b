int a;
unsigned b;
void f1() {
  b = __builtin_mul_overflow((unsigned __int128)1 + -3, b, &a);
}
