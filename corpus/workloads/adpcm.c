/* An audio codec: a FIR filter, then adaptive 4-bit differential coding, and the way back. */

#include "workload.h"

enum { samples = 768, taps = 16 };
static i16 sound[samples + taps];
static u8 codes[samples / 2];

struct Coder {
  i32 predicted, step;
};

static i32 clamp(i32 value, i32 low, i32 high) { return value < low ? low : value > high ? high : value; }

static i32 decode(struct Coder* coder, int code) {
  static const u16 growth[8] = {230, 230, 230, 230, 307, 409, 512, 614};
  const i32 change = (2 * (code & 7) + 1) * coder->step >> 3;
  coder->predicted = clamp(coder->predicted + (code & 8 ? -change : change), -32768, 32767);
  coder->step = clamp(coder->step * growth[code & 7] >> 8, 16, 24576);
  return coder->predicted;
}

static int encode(struct Coder* coder, i32 sample) {
  const i32 difference = sample - coder->predicted;
  const int code =
      (difference < 0 ? 8 : 0) | clamp((difference < 0 ? -difference : difference) * 4 / coder->step, 0, 7);
  decode(coder, code);
  return code;
}

u32 work(u32 seed) {
  static const i16 filter[taps] = {-3, -6, -4, 9, 36, 74, 110, 132, 132, 110, 74, 36, 9, -4, -6, -3};
  u32 sum = 0;
  for (int round = 0; round < 2; round++) {
    for (int at = 0; at < samples + taps; at++)
      sound[at] = (i32)draw(&seed) - 32768;
    for (int at = 0; at < samples; at++) {
      i32 total = 0;
      for (int tap = 0; tap < taps; tap++)
        total += (i32)sound[at + tap] * filter[tap];
      sound[at] = total >> 10;
    }
    struct Coder coder = {0, 16}, decoder = coder;
    for (int at = 0; at < samples; at += 2) {
      const int low = encode(&coder, sound[at]);
      codes[at / 2] = low | encode(&coder, sound[at + 1]) << 4;
    }
    for (int at = 0; at < samples; at++)
      sum = mix(sum, decode(&decoder, codes[at / 2] >> at % 2 * 4 & 15) - sound[at]);
  }
  return sum;
}

const u32 expected = 0xe62e3464;
