volatile int sd_watched_a = 1;
int main() {
  int b = sd_watched_a, c = sd_watched_a;
  sd_watched_a = b ? 0 : c;
}
