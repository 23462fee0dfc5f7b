/* `sd_syscall` for a machine with no operating system. The target's file supplies `sd_open` and `sd_put` for its serial
   line, and `sd_power_off`.

   Input lies in flash. Output goes in frames, one to a line: '@', a kind, then in hexadecimal a number that counts from
   0, the bytes, and a CRC-16 of all these; then ';'. The kinds are B for the beginning, O for output, X for an exit
   with its status, F for a fault, and S for a stack that has overflowed. */

#ifndef SD_FLASH_BYTE
#define SD_FLASH_BYTE(address) (*(address))
#endif

extern const char sd_input[] __attribute__((weak));
/* A board's runner writes over the last two bytes. They start each CRC, so frames of an earlier run do not pass. */
static const volatile char sd_run[] = "sd_run:\0";
char sd_frame[80];

/* A debugger stops here to read the frame, and then empties it. */
__attribute__((noinline)) void sd_send(void) {
  for (const volatile char* byte = sd_frame; *byte; byte++)
    sd_put(*byte);
}

static unsigned sd_crc;
static char* sd_end;

static void sd_add(unsigned char byte) {
  sd_crc ^= (unsigned)byte << 8;
  for (int bit = 0; bit < 8; bit++)
    sd_crc = sd_crc & 0x8000 ? sd_crc << 1 ^ 0x1021 : sd_crc << 1;
  *sd_end++ = "0123456789abcdef"[byte >> 4];
  *sd_end++ = "0123456789abcdef"[byte & 15];
}

static void sd_write(char kind, const char* bytes, int size) {
  static unsigned char number;
  for (int at = 0; at < 32; at++)
    if (__heap_start[at] != 'S')
      kind = 'S';
  sd_end = sd_frame;
  *sd_end++ = '@';
  *sd_end++ = kind;
  sd_crc = ((unsigned)(unsigned char)sd_run[7] << 8 | (unsigned char)sd_run[8]) ^ kind;
  sd_add(number++);
  while (size--)
    sd_add(*bytes++);
  const unsigned crc = sd_crc;
  sd_add(crc >> 8);
  sd_add(crc);
  *sd_end++ = ';';
  *sd_end++ = '\n';
  *sd_end = 0;
  sd_send();
  while (kind != 'B' && kind != 'O')
    if (!sd_run[7] && !sd_run[8])
      sd_power_off();
}

__attribute__((constructor)) void sd_prepare(void) {
  for (int at = 0; at < 32; at++)
    ((volatile char*)__heap_start)[at] = 'S';
  sd_open();
  sd_write('B', "", 0);
}

void sd_fault(void) { sd_write('F', "", 0); }

long sd_syscall(long first, long address, long size, long call) {
  static size_t taken;
  char *bytes = (char*)(size_t)address, status = (char)first;
  if (call == SD_EXIT)
    sd_write('X', &status, 1);
  for (size_t at = 0; call == SD_READ && at < (size_t)size; at++)
    bytes[at] = SD_FLASH_BYTE(sd_input + taken++);
  for (long at = 0; call == SD_WRITE && at < size; at += 32)
    sd_write('O', bytes + at, size - at < 32 ? size - at : 32);
  return size;
}
