/* An image codec: 8x8 integer cosine transforms, quantisation, and the way back. */

#include "workload.h"

enum { side = 40 };
static u8 image[side][side];
static i16 basis[8][8];

static void transform(const i16* from, i16* to, int inverse) {
  for (int row = 0; row < 8; row++)
    for (int out = 0; out < 8; out++) {
      i32 total = 512;
      for (int in = 0; in < 8; in++)
        total += (i32)from[row * 8 + in] * (inverse ? basis[in][out] : basis[out][in]);
      to[out * 8 + row] = total >> 10;
    }
}

u32 work(u32 seed) {
  static const i16 cosines[9] = {512, 502, 473, 426, 362, 284, 196, 100, 0};
  for (int wave = 0; wave < 8; wave++)
    for (int at = 0; at < 8; at++) {
      const int turn = (2 * at + 1) * wave % 32, half = turn > 16 ? 32 - turn : turn;
      basis[wave][at] = wave == 0 ? 362 : half > 8 ? -cosines[16 - half] : cosines[half];
    }
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      image[y][x] = 3 * x + 2 * y + draw(&seed) % 48;
  u32 zeros = 0, error = 0;
  for (int top = 0; top < side; top += 8)
    for (int left = 0; left < side; left += 8) {
      i16 block[64], other[64];
      for (int at = 0; at < 64; at++)
        block[at] = image[top + at / 8][left + at % 8] - 128;
      transform(block, other, 0), transform(other, block, 0);
      for (int at = 0; at < 64; at++) {
        const int step = 4 + 3 * (at / 8 + at % 8);
        zeros += (block[at] = block[at] / step * step) == 0;
      }
      transform(block, other, 1), transform(other, block, 1);
      for (int at = 0; at < 64; at++) {
        const int pixel = block[at] < -128 ? 0 : block[at] > 127 ? 255 : block[at] + 128;
        const int difference = pixel - image[top + at / 8][left + at % 8];
        error += difference < 0 ? -difference : difference;
      }
    }
  return mix(zeros, error);
}

const u32 expected = 0x1b507381;
