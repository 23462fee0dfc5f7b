unsigned long a = 2;
int main() {
  __builtin_printf("%lu\n", (0x800000000e8459adUL > a + 243554732 ? 0x800000000e8459adUL : a + 243554732) * 214);
}
