volatile int a;
typedef long long V1 __attribute__((vector_size(32)));
V1 b, c;
typedef long long V2 __attribute__((vector_size(16)));
V2 d;
void f1() {
  a = 0;
  a = 0;
  c >>= 1;
  d >>= a;
  a = c[a] >> b[a];
  c = b - (b >> (b & 1));
}
