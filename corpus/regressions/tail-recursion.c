int a;
int f1(int b) {
  int c = a;
  a = b;
  return b ? f1(b - 1) : c;
}
int main() {}
