typedef long V1 __attribute__((vector_size(16)));
V1 a;
__attribute__((noinline)) void f1(V1 b, V1 c) {
  a = b;
}
int main() {
  f1(a, a);
}
