int a[23], b = 4, c;
int main() {
  for (; b; b--)
    for (int d = 0; d < 23; d++)
      a[d] &= 0 != c;
}
