int a[2];
unsigned __int128 b;
void f1() {
  for (;; b--) {
    a[0 - b] = 0;
    a[1 - b] = 0;
  }
}
