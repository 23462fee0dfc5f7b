long long a;
int main() {
  int b = a;
  __builtin_printf("%lld\n", (long long)b >> b - a);
}
