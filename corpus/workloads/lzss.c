/* LZSS with hash chains: compresses wordy text, and expands it again. */

#include "workload.h"

enum { size = 768, buckets = 64, longest = 18 };
static u8 text[size], packed[size + size / 8 + 2];
static u8 earlier[size];
static i16 heads[buckets];

static int compress(void) {
  int out = 0, flags = 0;
  for (int bucket = 0; bucket < buckets; bucket++)
    heads[bucket] = -1;
  for (int at = 0, items = 0; at < size; items++) {
    if (items % 8 == 0)
      packed[flags = out++] = 0;
    int best = 1, distance = 0;
    if (at + 2 < size) {
      i16* head = &heads[(text[at] * 5 + text[at + 1] * 3 + text[at + 2]) % buckets];
      for (int from = *head; from >= 0; from = earlier[from] ? from - earlier[from] : -1) {
        int length = 0;
        while (length < longest && at + length < size && text[from + length] == text[at + length])
          length++;
        if (length > best && length >= 3)
          best = length, distance = at - from;
      }
      earlier[at] = *head >= 0 && at - *head < 256 ? at - *head : 0;
      *head = at;
    }
    if (distance) {
      packed[flags] |= 1 << items % 8;
      packed[out++] = (distance >> 8) << 4 | (best - 3);
    }
    packed[out++] = distance ? distance : text[at];
    at += best;
  }
  return out;
}

static void expand(int length) {
  for (int in = 0, at = 0, items = 0, flags = 0; in < length; items++, flags >>= 1) {
    if (items % 8 == 0)
      flags = packed[in++];
    if (!(flags & 1)) {
      earlier[at++] = packed[in++];
      continue;
    }
    const int distance = (packed[in] >> 4) << 8 | packed[in + 1];
    for (int count = (packed[in] & 15) + 3; count > 0; count--, at++)
      earlier[at] = earlier[at - distance];
    in += 2;
  }
}

u32 work(u32 seed) {
  static const char words[8][9] = {"the ", "compiler ", "loop ", "of ", "register ", "a ", "branch, ", "is "};
  u32 sum = 0;
  for (int round = 0; round < 4; round++) {
    for (int at = 0; at < size;) {
      const char* word = words[draw(&seed) % 8];
      for (int letter = 0; letter < 9 && word[letter] && at < size; letter++)
        text[at++] = word[letter];
    }
    const int length = compress();
    expand(length);
    for (int at = 0; at < size; at++)
      sum += (u32)(earlier[at] != text[at]) << 20;
    sum = mix(sum, length);
  }
  return sum;
}

const u32 expected = 0xb880a7eb;
