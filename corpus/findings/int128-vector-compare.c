typedef __int128 V1 __attribute__((vector_size(64)));
V1 a;
void f1() {
  a = (V1)(a <= a);
}
