struct S1 {
  float m0[1];
};
extern int wrong;
void f(struct S1 a1);

int wrong;
int main(void) {
  f((struct S1){{1.5f}});
  return wrong;
}
