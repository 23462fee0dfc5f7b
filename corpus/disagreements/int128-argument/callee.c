extern int wrong;
void f(int a1, int a2, int a3, int a4, int a5, __int128 a6);

void f(int a1, int a2, int a3, int a4, int a5, __int128 a6) {
  if (a1 != 1)
    wrong = 1;
  if (a2 != 2)
    wrong = 2;
  if (a3 != 3)
    wrong = 3;
  if (a4 != 4)
    wrong = 4;
  if (a5 != 5)
    wrong = 5;
  if (a6 != ((__int128)6 << 64 | 7))
    wrong = 6;
}
