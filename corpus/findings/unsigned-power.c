unsigned short a;
int main() {
  int b = a + 1;
  for (int c = 0; c < 27; c++)
    b = b * 1U * 5;
  __builtin_printf("%d\n", b);
}
