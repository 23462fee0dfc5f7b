/* A cyclic convolution of small integers by radix-2 FFTs. The result rounds to integers, however products are fused. */

#include "workload.h"

enum { size = 128 };
struct Complex {
  float re, im;
};
static struct Complex series[size], kernel[size];

static struct Complex times(struct Complex a, struct Complex b) {
  return (struct Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static void transform(struct Complex* data, float direction) {
  static const struct Complex roots[7] = {{-1, 0},
                                          {0, 1},
                                          {0.70710678f, 0.70710678f},
                                          {0.92387953f, 0.38268343f},
                                          {0.98078528f, 0.19509032f},
                                          {0.99518473f, 0.09801714f},
                                          {0.99879546f, 0.04906767f}};
  for (int at = 1, reversed = 0; at < size; at++) {
    int bit = size / 2;
    for (; reversed & bit; bit >>= 1)
      reversed ^= bit;
    if (at < (reversed ^= bit)) {
      const struct Complex kept = data[at];
      data[at] = data[reversed], data[reversed] = kept;
    }
  }
  for (int half = 1, level = 0; half < size; half *= 2, level++) {
    const struct Complex root = {roots[level].re, roots[level].im * direction};
    struct Complex twiddle = {1, 0};
    for (int offset = 0; offset < half; offset++, twiddle = times(twiddle, root))
      for (int at = offset; at < size; at += 2 * half) {
        const struct Complex even = data[at], odd = times(data[at + half], twiddle);
        data[at] = (struct Complex){even.re + odd.re, even.im + odd.im};
        data[at + half] = (struct Complex){even.re - odd.re, even.im - odd.im};
      }
  }
}

u32 work(u32 seed) {
  u32 sum = 0;
  for (int round = 0; round < 4; round++) {
    for (int at = 0; at < size; at++) {
      series[at] = (struct Complex){draw(&seed) % 8, 0};
      kernel[at] = (struct Complex){draw(&seed) % 4, 0};
    }
    transform(series, 1), transform(kernel, 1);
    for (int at = 0; at < size; at++)
      series[at] = times(series[at], kernel[at]);
    transform(series, -1);
    for (int at = 0; at < size; at++)
      sum = mix(sum, (i32)(series[at].re / size + 0.5f));
  }
  return sum;
}

const u32 expected = 0x275fa70b;
