unsigned a = 2;
int main() {
  a = (unsigned short)(-a << 8 | -a >> 8);
  __builtin_printf("%u\n", a);
}
