/* Modular powers of 256-bit numbers, by Montgomery multiplication. */

#include "workload.h"

enum { limbs = 8 };
static u32 modulus[limbs], inverse;

static void multiply(u32* result, const u32* a, const u32* b) {
  u32 total[limbs + 1] = {0}, less[limbs], borrow = 0;
  for (int outer = 0; outer < limbs; outer++) {
    const u32 factor = (total[0] + a[0] * b[outer]) * inverse;
    u64 product = 0, reduced = 0;
    for (int at = 0; at < limbs; at++) {
      product = (product >> 32) + (u64)a[at] * b[outer] + total[at];
      reduced = (reduced >> 32) + (u64)factor * modulus[at] + (u32)product;
      total[at ? at - 1 : 0] = reduced;
    }
    const u64 top = (product >> 32) + (reduced >> 32) + total[limbs];
    total[limbs - 1] = top, total[limbs] = top >> 32;
  }
  for (int at = 0; at < limbs; at++) {
    const u64 difference = (u64)total[at] - modulus[at] - borrow;
    less[at] = difference, borrow = difference >> 63;
  }
  for (int at = 0; at < limbs; at++)
    result[at] = borrow > total[limbs] ? total[at] : less[at];
}

u32 work(u32 seed) {
  u32 base[limbs], power[limbs], sum = 0;
  for (int at = 0; at < limbs; at++) {
    modulus[at] = draw(&seed) * 65521UL | 0x80000001UL;
    power[at] = base[at] = draw(&seed) * 251;
  }
  inverse = 1;
  for (int bits = 1; bits < 32; bits *= 2)
    inverse *= 2 - modulus[0] * inverse;
  inverse = -inverse;
  for (int bit = 0; bit < 80; bit++) {
    multiply(power, power, power);
    if (draw(&seed) & 1)
      multiply(power, power, base);
  }
  for (int at = 0; at < limbs; at++)
    sum = mix(sum, power[at]);
  return sum;
}

const u32 expected = 0xe660462e;
