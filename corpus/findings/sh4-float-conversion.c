float a = -15265.0;
int main() {
  __builtin_printf("%lld\n", (long long)a);
}
