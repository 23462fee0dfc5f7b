long a = 0x9fb2d97f63e763b3UL, b = 3469622467332158118L;
int main() {
  __builtin_printf("%d\n", (int)(b > a ? 0 : b - a));
}
