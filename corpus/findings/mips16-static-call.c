int a;
__attribute__((noinline)) int f1() {
  return a;
}
int main() {
  a = f1();
}
