/* Builds a Huffman code for skewed symbols, and encodes and decodes them bit by bit. */

#include "workload.h"

enum { symbols = 32, nodes = 2 * symbols - 1, size = 1024 };
static u8 message[size], bits[size], parent[nodes], children[nodes][2];
static u16 weights[nodes];

static int take_lightest(int count) {
  int best = -1;
  for (int node = 0; node < count; node++)
    if (!parent[node] && (best < 0 || weights[node] < weights[best]))
      best = node;
  parent[best] = count;
  return best;
}

static unsigned emit(int node, unsigned position) {
  if (node == nodes - 1)
    return position;
  position = emit(parent[node], position);
  bits[position / 8] |= (children[parent[node]][1] == node) << position % 8;
  return position + 1;
}

u32 work(u32 seed) {
  for (int node = 0; node < nodes; node++)
    weights[node] = 1, parent[node] = 0;
  for (int at = 0; at < size; at++) {
    const u32 drawn = draw(&seed);
    weights[message[at] = (drawn & 31) * (drawn >> 5 & 31) / 32]++;
    bits[at] = 0;
  }
  for (int node = symbols; node < nodes; node++) {
    children[node][0] = take_lightest(node);
    children[node][1] = take_lightest(node);
    weights[node] = weights[children[node][0]] + weights[children[node][1]];
  }
  unsigned length = 0;
  for (int at = 0; at < size; at++)
    length = emit(message[at], length);
  u32 sum = length;
  int node = nodes - 1;
  for (unsigned position = 0; position < length; position++)
    if ((node = children[node][bits[position / 8] >> position % 8 & 1]) < symbols)
      sum = mix(sum, node), node = nodes - 1;
  return sum;
}

const u32 expected = 0x72ee7941;
