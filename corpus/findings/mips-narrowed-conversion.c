int a, b;
float c = -4182.25;
int main() {
  b = (long)c;
  __builtin_printf("%d\n", a);
}
