extern int wrong;
void f(int a1, int a2, int a3, int a4, int a5, __int128 a6);

int wrong;
int main(void) {
  f(1, 2, 3, 4, 5, ((__int128)6 << 64 | 7));
  return wrong;
}
