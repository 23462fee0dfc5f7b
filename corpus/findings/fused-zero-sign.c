float a;
int main() {
  a += -(a * 0);
  a /= -1;
  __builtin_printf("%a\n", a);
}
