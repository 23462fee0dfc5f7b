short a;
int b = 1073741827;
int main() {
  for (; b < 1073741830; b++)
    a++;
  int c = 3;
  for (; c; c--) {
    b = 0;
    do
      a *= a;
    while (++b != 2);
  }
  __builtin_printf("%d\n", a);
}
