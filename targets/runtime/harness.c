/* The harness. For each case its script holds: the case's number, its entry, its first object, its count of objects
   and their sizes; a mask of the bits that carry values; and its inputs, each an image of the objects and the checksum
   that they must have afterwards. Numbers take four bytes, least significant first. */

#if __STDC_HOSTED__
#include <stdio.h>
#else
int printf(const char*, ...);
#define fflush(stream)
#endif

extern void (*const sd_entries[])(void);
extern void* const sd_objects[];

#ifdef SD_SCRIPT
static int sd_take(unsigned char* to, unsigned long size) {
  static unsigned long taken;
  if (taken + size >= sizeof SD_SCRIPT)
    return 0;
  while (size--)
    *to++ = (unsigned char)SD_SCRIPT[taken++];
  return 1;
}
#elif __STDC_HOSTED__
static int sd_take(unsigned char* to, unsigned long size) { return fread(to, 1, size, stdin) == size; }
#else
long read(int, void*, __SIZE_TYPE__);
static int sd_take(unsigned char* to, unsigned long size) { return read(0, to, size) == (long)size; }
#endif

static unsigned long sd_number(void) {
  unsigned char bytes[4] = {0, 0, 0, 0};
  sd_take(bytes, 4);
  return bytes[0] | (unsigned long)bytes[1] << 8 | (unsigned long)bytes[2] << 16 | (unsigned long)bytes[3] << 24;
}

#ifndef SD_IMAGE
#define SD_IMAGE 4096
#endif
static unsigned char sd_mask[SD_IMAGE], sd_image[SD_IMAGE], sd_declared[SD_IMAGE];
static unsigned sd_sizes[SD_IMAGE / 16];

/* Runs one case on all its inputs, and returns the first that fails, counting from 1, or 0. */
static unsigned long sd_run(void (*entry)(void)) {
  void* const* objects = sd_objects + sd_number();
  unsigned count = sd_number(), total = 0, failed = 0, inputs, input, object, at, byte;
  for (object = 0; object < count; object++) {
    sd_sizes[object] = sd_number();
    for (byte = 0; byte < sd_sizes[object]; byte++)
      sd_declared[total++] = ((volatile unsigned char*)objects[object])[byte];
  }
  sd_take(sd_mask, total);
  for (input = 1, inputs = sd_number(); input <= inputs; input++) {
    unsigned long sum = 2166136261UL;
    sd_take(sd_image, total);
    for (object = at = 0; object < count; object++)
      for (byte = 0; byte < sd_sizes[object]; byte++, at++)
        ((volatile unsigned char*)objects[object])[byte] = (sd_declared[at] & ~sd_mask[at]) | sd_image[at];
    entry();
    for (object = at = 0; object < count; object++)
      for (byte = 0; byte < sd_sizes[object]; byte++, at++)
        sum = (sum ^ (((volatile unsigned char*)objects[object])[byte] & sd_mask[at])) * 16777619UL;
    if ((sum & 0xffffffffUL) != sd_number() && !failed)
      failed = input;
  }
  return failed;
}

int main(void) {
  int status = 0;
  unsigned long cases;
  for (cases = sd_number(); cases > 0; cases--) {
    const unsigned long number = sd_number();
    const unsigned long failed = sd_run(sd_entries[sd_number()]);
    if (failed) {
      printf("case %lu: wrong on input %lu\n", number, failed - 1);
      status = 1;
    } else {
      printf("case %lu: ok\n", number);
    }
    fflush(0);
  }
  return status;
}
