// C11 6.8.6.1: goto must not enter the scope of an array of variable length.

int f(int n) {
  goto inside;
  char items[n];
inside:
  return sizeof items;
}
