__int128 a = (unsigned __int128)0x8000000000000000UL << 64;
long b = 1;
int main() {
  __builtin_printf("%d\n", (int)(a > b ? a - b : 0));
}
