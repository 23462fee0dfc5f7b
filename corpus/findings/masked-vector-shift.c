typedef int V1 __attribute__((vector_size(32)));
V1 a, b = {0, 0, 1};
int main() {
  a = (a >= b & (V1){1} << a) * (V1){0, 1};
  __builtin_printf("%d\n", a[2]);
}
