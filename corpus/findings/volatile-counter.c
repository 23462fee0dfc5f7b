int a;
volatile int sd_watched_b;
int main() {
  for (; sd_watched_b >= 0; --sd_watched_b)
    a = 0;
}
