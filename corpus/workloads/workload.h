/* What a workload gives the driver. Ours keep within 3 KB of RAM, and give the same result where an int has 16 bits. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

typedef __UINT8_TYPE__ u8;
typedef __UINT16_TYPE__ u16;
typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;
typedef __INT16_TYPE__ i16;
typedef __INT32_TYPE__ i32;

/* Does the work once, from the seed 1, and returns a checksum that must equal `expected`. */
u32 work(u32 seed);
extern const u32 expected;

static inline u32 draw(u32* state) { return (*state = *state * 1664525UL + 1013904223UL) >> 16; }
static inline u32 mix(u32 sum, u32 value) { return (sum ^ value) * 16777619UL; }

/* As a test of the suite, a workload runs once with no driver. */
#ifdef WORKLOAD_TEST
int main(void) {
  volatile u32 seed = 1;
  return work(seed) != expected;
}
#endif

#endif
