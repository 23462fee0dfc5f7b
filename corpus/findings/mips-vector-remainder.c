typedef signed char V1 __attribute__((vector_size(16)));
V1 a = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 128};
int main() {
  a = __builtin_shufflevector(a, a, 0, 0, 0, 0, 0, 0, 0, 0, 28, 0, 0, 0, 0, 0, 0, 0);
  V1 b = a % (V1){1, 1, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1, 1, 3};
  b = a % ((V1){} | 1) != b & a;
  __builtin_printf("%d\n", b[8]);
}
