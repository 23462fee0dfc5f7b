unsigned short a;
int main() {
  int b = a + 2;
  for (int c = 0; c < 12; c++)
    b = b * 1U * 32769;
  __builtin_printf("%d\n", b);
}
