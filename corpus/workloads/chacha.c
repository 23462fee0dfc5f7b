/* The ChaCha20 stream cipher (RFC 8439). */

#include "workload.h"

static u8 data[2048];

static u32 rotate(u32 word, int by) { return word << by | word >> (32 - by); }

static inline void quarter(u32* x, int a, int b, int c, int d) {
  x[d] = rotate(x[d] ^ (x[a] += x[b]), 16);
  x[b] = rotate(x[b] ^ (x[c] += x[d]), 12);
  x[d] = rotate(x[d] ^ (x[a] += x[b]), 8);
  x[b] = rotate(x[b] ^ (x[c] += x[d]), 7);
}

static void encrypt(const u32* state, u8* block) {
  u32 x[16];
  for (int at = 0; at < 16; at++)
    x[at] = state[at];
  for (int round = 0; round < 10; round++) {
    quarter(x, 0, 4, 8, 12), quarter(x, 1, 5, 9, 13), quarter(x, 2, 6, 10, 14), quarter(x, 3, 7, 11, 15);
    quarter(x, 0, 5, 10, 15), quarter(x, 1, 6, 11, 12), quarter(x, 2, 7, 8, 13), quarter(x, 3, 4, 9, 14);
  }
  for (int at = 0; at < 64; at++)
    block[at] ^= (x[at / 4] + state[at / 4]) >> at % 4 * 8;
}

u32 work(u32 seed) {
  u32 state[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}, sum = 0;
  for (int at = 4; at < 16; at++)
    state[at] = draw(&seed);
  for (unsigned at = 0; at < sizeof data; at++)
    data[at] = at;
  for (unsigned block = 0; block < 96; block++, state[12]++)
    encrypt(state, data + block * 64 % sizeof data);
  for (unsigned at = 0; at < sizeof data; at++)
    sum += (u32)data[at] * (at | 1);
  return sum;
}

const u32 expected = 0x100a29fb;
