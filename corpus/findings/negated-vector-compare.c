typedef short V1 __attribute__((vector_size(32)));
V1 a;
int main() {
  __builtin_printf("%d\n", (-a >= (V1){0, 0, 0, 0, 32768})[4]);
}
