typedef int V1 __attribute__((vector_size(32)));
V1 a;
int main() {
  V1 b = a <= (V1){};
  a[b[0] & 7] = 1;
  __builtin_printf("%d\n", b[7]);
}
