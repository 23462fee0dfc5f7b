/* Writes nested JSON, and parses it by recursive descent. */

#include "workload.h"

static char text[2200];
static char* cursor;

static void put(const char* part) {
  while (*part)
    *cursor++ = *part++;
}

static void write_value(u32* seed, int depth) {
  const int kind = depth == 0 ? 0 : depth > 3 || cursor - text > 1500 ? 2 + draw(seed) % 4 : draw(seed) % 6;
  if (kind < 2) {
    put(kind ? "[" : "{");
    for (int items = depth == 0 ? 24 : 1 + draw(seed) % 4; items > 0; items--) {
      put(kind ? "" : "\"key\": ");
      write_value(seed, depth + 1);
      put(items > 1 ? ", " : kind ? "]" : "}");
    }
  } else if (kind < 4) {
    put(kind == 2 ? "-1" : "7");
    for (u32 digits = draw(seed); digits; digits /= 10)
      *cursor++ = '0' + digits % 10;
  } else {
    put(kind == 4 ? "\"a \\\"word\\\"\"" : draw(seed) % 2 ? "true" : "null");
  }
}

static u32 parse(void) {
  while (*cursor == ' ')
    cursor++;
  u32 value = 0;
  const char first = *cursor++;
  switch (first) {
  case '{':
  case '[':
    do
      value = mix(value, parse());
    while (*cursor++ != first + 2);
    return value;
  case '"':
    for (; *cursor != '"'; cursor++)
      value = value * 31 + (*cursor == '\\' ? *++cursor : *cursor);
    cursor++;
    return value;
  case 't':
  case 'n': cursor += 3; return first;
  default:
    for (cursor -= first != '-'; *cursor >= '0' && *cursor <= '9'; cursor++)
      value = value * 10 + (*cursor - '0');
    return first == '-' ? -value : value;
  }
}

u32 work(u32 seed) {
  u32 sum = 0;
  for (int round = 0; round < 6; round++) {
    cursor = text;
    write_value(&seed, 0);
    for (int again = 0; again < 2; again++) {
      cursor = text;
      sum = mix(sum, parse());
    }
  }
  return sum;
}

const u32 expected = 0x2221f592;
