int a;
int main() {
  a = __builtin_mul_overflow(a, (__int128)6953552493L << 64, &a);
}
