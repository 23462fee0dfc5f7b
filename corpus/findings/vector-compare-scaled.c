typedef short V1 __attribute__((vector_size(16)));
V1 a;
int main() {
  V1 b = (V1){1, 1, 32768, 1, 1, 1, 1, 1};
  __builtin_printf("%d\n", (b < (b != (V1){}) * a[0])[2]);
}
