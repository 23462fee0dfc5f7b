typedef int V1 __attribute__((vector_size(8)));
V1 a = {0, 1};
int main() {
  __builtin_printf("%d\n", (a == (V1){a[1], a[a[0]]} & a)[1]);
}
