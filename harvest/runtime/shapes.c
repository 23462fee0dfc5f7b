/* Finds the scalars that lie in a range of an object. */
#include "run.h"

#include <stdio.h>

enum { max_path = 400 };

/* How well the scalar at `offset` in `shape` suits `wanted`: 2 for that type, 1 for its kind and size. */
static int suits(unsigned shape, long offset, const struct sd_shape* wanted) {
  const struct sd_shape* outer = shape_of(shape);
  if (offset < 0 || offset >= outer->size)
    return 0;
  if (outer->kind == sd_array)
    return suits(outer->element, offset % shape_of(outer->element)->size, wanted);
  if (is_scalar(outer))
    return offset != 0                   ? 0
           : outer->same == wanted->same ? 2
                                         : outer->kind == wanted->kind && outer->size == wanted->size;
  int best = 0;
  for (long at = 0; outer->fields && at < outer->count; ++at) {
    const int found = suits(outer->fields[at].shape, offset - outer->fields[at].offset, wanted);
    best = found > best ? found : best;
  }
  return best;
}

static const struct sd_field* member_for(const struct walk* walk, const struct sd_shape* shape, long offset) {
  const struct sd_field* best = nullptr;
  long best_rank = -1;
  for (const struct sd_field* field = shape->fields; field < shape->fields + shape->count; ++field) {
    long rank = shape_of(field->shape)->size;
    if (walk->wanted != sd_void_shape)
      rank += (long)suits(field->shape, walk->low - offset, shape_of(walk->wanted)) << 32;
    if (rank > best_rank) {
      best = field;
      best_rank = rank;
    }
  }
  return best;
}

static void descend(struct walk* walk, struct leaf leaf, char* path);

static void descend_elements(struct walk* walk, struct leaf array, long first, long end, char* path) {
  const long size = shape_of(array.shape)->size;
  const long from = walk->low - array.offset;
  long index = from >= 0 ? from / size : -((size - 1 - from) / size);
  for (index = index < first ? first : index; index < end && array.offset + index * size < walk->high; ++index) {
    struct leaf element = array;
    element.offset += index * size;
    element.key = sd_key(array.key, index);
    descend(walk, element, path ? path + sprintf(path, "[%ld]", index) : nullptr);
  }
}

static void descend_field(struct walk* walk, struct leaf leaf, const struct sd_field* field, char* path) {
  leaf.offset += field->offset;
  if (leaf.offset >= walk->high ||
      leaf.offset + (field->width > 0 ? field->run : shape_of(field->shape)->size) <= walk->low)
    return;
  leaf.shape = field->shape;
  leaf.bit_field = field->width > 0 ? field : nullptr;
  leaf.key = sd_key(leaf.key, field->key);
  leaf.name = field->name;
  leaf.is_const |= field->is_const;
  descend(walk, leaf, path ? path + sprintf(path, *field->name ? ".%.100s" : "%s", field->name) : nullptr);
}

static void descend(struct walk* walk, struct leaf leaf, char* path) {
  const struct sd_shape* shape = shape_of(leaf.shape);
  if (path && path - walk->path > max_path)
    return;
  if (shape->kind == sd_array) {
    leaf.shape = shape->element;
    descend_elements(walk, leaf, 0, shape->count, path);
  } else if (shape->kind == sd_struct) {
    for (long at = 0; at < shape->count; ++at)
      descend_field(walk, leaf, &shape->fields[at], path);
  } else if (shape->kind == sd_union && shape->count > 0) {
    leaf.in_union = true;
    descend_field(walk, leaf, member_for(walk, shape, leaf.offset), path);
  } else if (is_scalar(shape)) {
    walk->visit(walk, &leaf);
  }
}

void sd_walk(struct walk* walk) {
  const struct object* object = walk->object;
  if (shape_of(object->shape)->size > 0)
    descend_elements(walk, (struct leaf){.shape = object->shape, .key = object->key, .name = object->name},
                     -max_object_bytes, 1L << 40, walk->path);
}

bool sd_starts_with(unsigned outer, unsigned inner) {
  const struct sd_shape* shape = shape_of(outer);
  return shape->same == shape_of(inner)->same ||
         (shape->kind == sd_struct && shape->count > 0 && sd_starts_with(shape->fields[0].shape, inner));
}
