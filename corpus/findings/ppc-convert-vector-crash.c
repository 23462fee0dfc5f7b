typedef long V1 __attribute__((vector_size(16)));
V1 a;
typedef unsigned V2 __attribute__((vector_size(8)));
void f1(V2 b) {
  a = __builtin_convertvector(b, V1);
}
