long long a;
void f1() {
  switch (a) {
  case -2LL:
  case -1LL:
  case 1LL:
  case 2LL:
  case 6LL:
  case 7LL:
  case 9LL:
    break;
  }
}
