/* Matrix products, a transposition and a five-point stencil. */

#include "workload.h"

enum { side = 16 };
static i16 a[side][side], b[side][side];
static i32 c[side][side];

u32 work(u32 seed) {
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++)
      a[row][column] = draw(&seed) % 256, b[row][column] = (i32)(draw(&seed) % 256) - 128;
  u32 sum = 0;
  for (int round = 0; round < 8; round++) {
    for (int row = 0; row < side; row++) {
      for (int column = 0; column < side; column++)
        c[row][column] = 0;
      for (int inner = 0; inner < side; inner++)
        for (int column = 0; column < side; column++)
          c[row][column] += (i32)a[row][inner] * b[inner][column];
    }
    for (int row = 0; row < side; row++)
      for (int column = 0; column < side; column++)
        b[column][row] = c[row][column] % 128;
    for (int row = 1; row < side - 1; row++)
      for (int column = 1; column < side - 1; column++)
        a[row][column] =
            (4 * c[row][column] - c[row - 1][column] - c[row + 1][column] - c[row][column - 1] - c[row][column + 1]) >>
            12;
    for (int at = 0; at < side; at++)
      sum = mix(sum, c[at][at]);
  }
  return sum;
}

const u32 expected = 0xb4123f3c;
