__int128 a;
void f1() {
  for (int b = 0; b < 8; b++)
    a = a & 2 ? a >> 1 ^ 1 : a >> 1;
}
