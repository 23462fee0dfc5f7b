typedef int V1 __attribute__((vector_size(8)));
V1 a;
int main() {
  a[(__int128)a[0] & 1] = 1;
  __builtin_printf("%d\n", a[0]);
}
