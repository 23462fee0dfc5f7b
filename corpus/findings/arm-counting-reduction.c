int a[3];
int main() {
  unsigned b = 0, *c = a;
  for (; c != &a[2]; c++)
    b += *c < 1;
  __builtin_printf("%u\n", b);
}
