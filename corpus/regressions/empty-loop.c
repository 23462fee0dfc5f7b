int a;
int main() {
  int b;
  long c = 0;
L1:
  b = 0;
  for (; b < 4; b++) {
    if (c++ < 0)
      goto L1;
    if (a)
      break;
  }
}
