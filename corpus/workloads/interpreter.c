/* A stack machine that runs a program for the lengths of Collatz sequences. */

#include "workload.h"

enum { push, load, store, add, multiply, halve, odd, less, jump, unless, halt };

static u32 run(const u8* code, u32* variables) {
  u32 stack[8], *top = stack, steps = 0;
  for (const u8* next = code;; steps++)
    switch (*next++) {
    case push: *++top = *next++; break;
    case load: *++top = variables[*next++]; break;
    case store: variables[*next++] = *top--; break;
    case add: top--, top[0] += top[1]; break;
    case multiply: top--, top[0] *= top[1]; break;
    case halve: *top >>= 1; break;
    case odd: *top &= 1; break;
    case less: top--, top[0] = top[0] < top[1]; break;
    case jump: next = code + *next; break;
    case unless: next = *top-- ? next + 1 : code + *next; break;
    default: return steps;
    }
}

/* clang-format off */
u8 program[] = {
    /*  0 */ push, 1, load, 0, less, unless, 38,
    /*  7 */ load, 0, odd, unless, 22,
    /* 12 */ load, 0, push, 3, multiply, push, 1, add, store, 0,
    /* 22 */ load, 0, halve, store, 0,
    /* 27 */ load, 1, push, 1, add, store, 1, jump, 0, halt, halt,
    /* 38 */ halt};
/* clang-format on */

u32 work(u32 seed) {
  u32 sum = 0;
  for (int round = 0; round < 16; round++) {
    u32 variables[2] = {1 + draw(&seed) % 4000, 0};
    const u32 steps = run(program, variables);
    sum = mix(sum, steps + variables[1]);
  }
  return sum;
}

const u32 expected = 0x57f54908;
