typedef int V1 __attribute__((vector_size(16)));
V1 a;
void f1() {
  a >>= a[0];
}
