__int128 a[2], b;
int main() {
  a[b + 1] = 1;
  __builtin_printf("%d\n", (int)a[1]);
}
