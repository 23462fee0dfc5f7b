/* Runs one of several programs that share a binary: the one whose number is the first byte of the input. */

long read(int, void*, __SIZE_TYPE__);
extern void (*const sd_programs[])(void);

int main(void) {
  unsigned char number = 0;
  read(0, &number, 1);
  sd_programs[number]();
  return 0;
}
