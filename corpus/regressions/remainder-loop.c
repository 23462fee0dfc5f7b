int a;
void f1() {
  int b = a <= 0;
  while (b)
    b = 15 % b;
}
int main() {
  f1();
}
