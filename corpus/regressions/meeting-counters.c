int a = 63, b;
int main() {
  while (b < a) {
    ++b;
    --a;
  }
}
