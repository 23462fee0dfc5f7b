float a = 1;
int main() {
  __builtin_printf("%u\n", (unsigned)a);
}
