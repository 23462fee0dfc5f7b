int a;
int main() {
  __builtin_printf("%a\n", 0 + -(float)a);
}
