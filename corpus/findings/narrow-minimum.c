char a[25] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 248};
int main() {
  a[3] = (unsigned short)a[24] >= a[3] ? a[3] : (unsigned short)a[24];
  __builtin_printf("%d\n", a[3]);
}
