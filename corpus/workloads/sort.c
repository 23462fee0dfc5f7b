/* Quicksort with insertion sort, heapsort through a comparison function, and binary search. */

#include "workload.h"

enum { count = 512 };
static u16 first[count], second[count];

static void swap(u16* a, u16* b) {
  const u16 kept = *a;
  *a = *b, *b = kept;
}

static void quicksort(u16* keys, int size) {
  while (size > 12) {
    const u16 pivot = keys[size / 2];
    int low = 0, high = size - 1;
    while (low <= high) {
      while (keys[low] < pivot)
        low++;
      while (keys[high] > pivot)
        high--;
      if (low <= high)
        swap(&keys[low++], &keys[high--]);
    }
    quicksort(keys, high + 1);
    keys += low, size -= low;
  }
  for (int next = 1; next < size; next++)
    for (int at = next; at > 0 && keys[at] < keys[at - 1]; at--)
      swap(&keys[at], &keys[at - 1]);
}

static void sift(u16* keys, int at, int size, int (*before)(u16, u16)) {
  for (int child; (child = 2 * at + 1) < size; at = child) {
    child += child + 1 < size && before(keys[child], keys[child + 1]);
    if (!before(keys[at], keys[child]))
      return;
    swap(&keys[at], &keys[child]);
  }
}

static int less(u16 a, u16 b) { return a < b; }

u32 work(u32 seed) {
  for (int at = 0; at < count; at++)
    first[at] = second[at] = draw(&seed);
  quicksort(first, count);
  for (int at = count / 2; at-- > 0;)
    sift(second, at, count, less);
  for (int size = count; --size > 0; sift(second, 0, size, less))
    swap(&second[0], &second[size]);
  u32 sum = 0;
  for (int at = 0; at < count; at++) {
    int low = 0;
    for (int high = count; low < high;)
      if (first[(low + high) / 2] < second[at])
        low = (low + high) / 2 + 1;
      else
        high = (low + high) / 2;
    sum = mix(sum, (u32)low + first[at]);
  }
  return sum;
}

const u32 expected = 0x77ad07e;
