int a, b;
static struct {
  int m0 : 25;
} c[1];
void f1() {
  c->m0 = 0;
  b = 0;
  do
    a += c[b].m0;
  while (--b);
}
