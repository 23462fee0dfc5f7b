void dead_0(void);
int main() {
  int a = 0;
L1:
  if (a++ < 2) {
    if (a < 0)
      if (a++)
        dead_0();
    goto L1;
  }
}
