/* An AVL tree of linked nodes: insertions, look-ups and a walk. */

#include "workload.h"

enum { capacity = 200 };
struct Node {
  struct Node* side[2];
  u16 key;
  u8 height;
};
static struct Node pool[capacity];
static int used;

static int height(const struct Node* node) { return node ? node->height : 0; }
static int lean(const struct Node* node, int way) { return height(node->side[way]) - height(node->side[!way]); }

static struct Node* measured(struct Node* node) {
  node->height = 1 + height(node->side[lean(node, 1) > 0]);
  return node;
}

static struct Node* lift(struct Node* node, int way) {
  struct Node* child = node->side[way];
  node->side[way] = child->side[!way];
  child->side[!way] = measured(node);
  return measured(child);
}

static struct Node* insert(struct Node* node, u16 key) {
  if (!node) {
    pool[used] = (struct Node){{0, 0}, key, 1};
    return &pool[used++];
  }
  const int way = key > node->key;
  node->side[way] = insert(node->side[way], key);
  if (lean(node, way) < 2)
    return measured(node);
  if (lean(node->side[way], way) < 0)
    node->side[way] = lift(node->side[way], !way);
  return lift(node, way);
}

static u32 walk(const struct Node* node, u32 sum) {
  return node ? walk(node->side[1], mix(walk(node->side[0], sum), node->key)) : sum;
}

u32 work(u32 seed) {
  struct Node* root = 0;
  for (used = 0; used < capacity;)
    root = insert(root, draw(&seed) % 1024);
  u32 found = 0;
  for (u16 key = 0; key < 1024; key++) {
    const struct Node* node = root;
    while (node && node->key != key)
      node = node->side[key > node->key];
    found += node != 0;
  }
  return walk(root, found + root->height);
}

const u32 expected = 0x351b4a19;
