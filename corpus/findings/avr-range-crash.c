typedef char V1 __attribute__((vector_size(8)));
V1 a;
void f1() {
  a <<= 1;
}
