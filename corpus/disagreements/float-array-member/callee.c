struct S1 {
  float m0[1];
};
extern int wrong;
void f(struct S1 a1);

void f(struct S1 a1) {
  if (a1.m0[0] != 1.5f)
    wrong = 1;
}
