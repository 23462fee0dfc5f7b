/* From the input's slots to the values of cells. */
#include "run.h"

#include <float.h>
#include <math.h>

enum { table_size = 4 * max_slots };
static struct {
  struct slot slot;
  unsigned generation;
} table[table_size];
static unsigned generation;
static sd_u64 random_state;

void sd_seed_random(sd_u64 seed) { random_state = sd_key(seed, 0); }
sd_u64 sd_random(void) { return sd_key(0x2545f491, ++random_state); }

static size_t place_of(sd_u64 key) {
  size_t at = key % table_size;
  while (table[at].generation == generation && table[at].slot.key != key)
    at = (at + 1) % table_size;
  return at;
}

void sd_use_input(const struct input* input) {
  ++generation;
  for (sd_u64 number = 0; number < input->count; ++number) {
    const size_t at = place_of(input->slots[number].key);
    table[at].slot = input->slots[number];
    table[at].generation = generation;
  }
  sd_run.used.seed = input->seed;
  sd_run.used.count = 0;
}

static sd_u64 bits_of(double value) {
  sd_u64 bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static sd_u64 any_real(sd_u64 way, sd_u64 random) {
  static const double special[] = {0,     1,       -1,       0.5,      2147483647., -2147483648., 4294967296.,
                                   1e-30, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY,   NAN,          1e18};
  const double whole = (double)(random % 2001) - 1000;
  return bits_of(way < 6    ? special[random % (sizeof special / sizeof *special)]
                 : way < 10 ? whole
                 : way < 14 ? whole / 100
                            : whole / 7 * (double)(1ULL << (random >> 20) % 50));
}

static sd_u64 any_integer(const struct sd_shape* shape, sd_u64 way, sd_u64 random) {
  static const char common[] = "0123456789aefxzAFZ .,-+/\\\"\n\t_:";
  if (shape->size == 1 && way >= 4 && way < 13)
    return way < 6 ? random % 10 : way < 10 ? (sd_u64)common[random % (sizeof common - 1)] : ' ' + random % 95;
  return way < 2     ? 0
         : way < 4   ? way - 2
         : way < 8   ? random % 10
         : way < 10  ? random % 40
         : way == 10 ? random % 300
         : way == 11 ? -1 - random % 4
         : way == 12 ? (1ULL << random % (8 * shape->size)) + (random >> 20) % 3 - 1
         : way == 13 ? sd_key(random, 0) >> (64 - 1 - random % (8 * shape->size))
                     : sd_key(random, 0);
}

/* Of the styles, 0 keeps to small numbers, as sizes and indexes must; 1 favours wide ones; 4 has
 * mostly zeros; the rest mix them. */
sd_u64 sd_any_value(const struct sd_shape* shape, sd_u64 random, unsigned style) {
  sd_u64 way = random % 16;
  random >>= 4;
  if (shape->kind == sd_real)
    return any_real(way, random);
  if (shape->kind == sd_function_pointer)
    return way == 0 ? null_choice : way < 12 ? 1 : 1 + random % 16;
  if (shape->kind == sd_pointer) /* The more objects there are, the likelier a list is to end. */
    return random % 64 < 2 + sd_run.object_count - sd_unit.root_count ? null_choice
           : way < 2                                                  ? first_alias + (random >> 8) % 16
                                                                      : new_choice;
  if (style == 4 && random % 128 > 0)
    return 0;
  if (style == 0 && shape->size > 1)
    way %= 10;
  return any_integer(shape, style == 1 && random >> 50 & 1 ? 15 : way, random);
}

struct slot* sd_take_slot(sd_u64 key, unsigned shape, const sd_u64* usual) {
  if (sd_run.used.count == max_slots)
    sd_drop("it reads more than 2,048 values");
  const size_t at = place_of(key);
  const sd_u64 random = sd_key(key, sd_run.used.seed);
  sd_run.slot_shapes[sd_run.used.count] = shape;
  struct slot* slot = &sd_run.used.slots[sd_run.used.count++];
  slot->key = key;
  slot->value = table[at].generation == generation ? table[at].slot.value
                : usual && random >> 63            ? *usual
                                                   : sd_any_value(shape_of(shape), random, sd_run.used.seed % 5);
  return slot;
}

static sd_u64 extend(sd_u64 value, unsigned width, bool is_signed) {
  value <<= 64 - width;
  return is_signed ? (sd_u64)((sd_i64)value >> (64 - width)) : value >> (64 - width);
}

/* The nearest value that an integer of this type can have. */
sd_u64 sd_fit(const struct sd_shape* shape, unsigned width, sd_u64 value) {
  if (shape->enumerators) {
    long at = 0;
    while (at < shape->count && (sd_u64)shape->enumerators[at] != value)
      ++at;
    value = shape->enumerators[at < shape->count ? (sd_u64)at : value % shape->count];
  }
  return extend(value, shape->kind == sd_bool ? 1 : width > 0 ? width : 8 * shape->size, shape->is_signed);
}

sd_u64 sd_load(const struct cell* cell) {
  const struct sd_shape* shape = shape_of(cell->shape);
  const unsigned char* bytes = (unsigned char*)cell->object->base + cell->offset;
  sd_u64 value = 0;
  if (cell->bit_field) {
    for (unsigned done = 0, bit = cell->bit_field->bit; done < cell->bit_field->width; ++done, ++bit)
      value |= (sd_u64)(bytes[bit / 8] >> bit % 8 & 1) << done;
    return extend(value, cell->bit_field->width, shape->is_signed);
  }
  for (long at = 0; at < shape->size; ++at)
    value |= (sd_u64)bytes[at] << 8 * at;
  if (shape->kind == sd_real && shape->size == sizeof(float)) {
    float narrow;
    memcpy(&narrow, &value, sizeof narrow);
    return bits_of(narrow);
  }
  return extend(value, 8 * shape->size, shape->is_signed);
}

void sd_store(const struct cell* cell, sd_u64 value) {
  const struct sd_shape* shape = shape_of(cell->shape);
  unsigned char* bytes = (unsigned char*)cell->object->base + cell->offset;
  if (cell->bit_field) {
    for (unsigned done = 0, bit = cell->bit_field->bit; done < cell->bit_field->width; ++done, ++bit)
      bytes[bit / 8] = (bytes[bit / 8] & ~(1 << bit % 8)) | (value >> done & 1) << bit % 8;
    return;
  }
  if (shape->kind == sd_real && shape->size == sizeof(float)) {
    double wide;
    memcpy(&wide, &value, sizeof wide);
    const float narrow = (float)wide;
    memcpy(&value, &narrow, sizeof narrow);
  }
  for (long at = 0; at < shape->size; ++at)
    bytes[at] = (unsigned char)(value >> 8 * at);
}

/* An earlier object that a pointer to `pointee` may point into as well, or null. */
static char* alias(struct slot* slot, unsigned pointee) {
  const struct sd_shape* shape = shape_of(pointee);
  const unsigned count = sd_run.object_count - sd_unit.root_count;
  for (unsigned tried = 0; tried < count; ++tried) {
    const unsigned number = (slot->value - first_alias + tried) % count;
    struct object* object = &sd_run.objects[sd_unit.root_count + number];
    if (object->origin != sd_pointee || object->is_unique || object->is_freed ||
        shape_of(object->shape)->same != shape->same)
      continue;
    slot->value = first_alias + number;
    sd_run.has_aliases = object->is_doubtful = true;
    if (!is_scalar(shape))
      return object->base;
    struct slot* index = sd_take_slot(sd_key(slot->key, -1ULL << 40), sd_byte_shape, nullptr);
    index->value %= least(object->max / shape->size + 1, 1024);
    const long offset = (long)index->value * shape->size;
    sd_reach(object, offset, offset);
    return object->base + offset;
  }
  return nullptr;
}

static sd_u64 draw_pointer(const struct cell* cell, struct slot* slot, const char* name) {
  const unsigned pointee = shape_of(cell->shape)->element;
  const struct object* holder = cell->object;
  const struct sd_parameter* parameter = is_scalar(shape_of(holder->shape)) ? holder->parameter : nullptr;
  const bool is_unique = parameter && (parameter->is_restrict || parameter->role == sd_buffer);
  if (slot->value == null_choice && !(parameter && parameter->is_nonnull)) {
    ++sd_run.given_nulls;
    return 0;
  }
  char* earlier =
      slot->value >= first_alias && !is_unique && holder->origin != sd_effect_value ? alias(slot, pointee) : nullptr;
  if (earlier)
    return (sd_u64)earlier;
  slot->value = new_choice;
  struct object* object = sd_new_object(sd_pointee, pointee, slot->key, name);
  object->slot = cell->slot;
  object->is_unique = parameter && parameter->is_restrict;
  object->is_string = parameter && parameter->role == sd_string;
  if (!is_unique && !object->is_string && holder->origin != sd_effect_value)
    object->min = -max_object_bytes / 8; /* it may point into the middle of an array */
  return (sd_u64)object->base;
}

void sd_draw(struct cell* cell, const char* name) {
  const struct sd_shape* shape = shape_of(cell->shape);
  struct slot* slot = sd_take_slot(cell->key, cell->shape, nullptr);
  cell->slot = (int)(slot - sd_run.used.slots);
  sd_u64 value = slot->value;
  if (shape->kind == sd_pointer) {
    value = draw_pointer(cell, slot, name);
  } else if (shape->kind == sd_function_pointer) {
    slot->value = value == null_choice || shape->count == 0 ? null_choice : 1 + (value - 1) % shape->count;
    value = slot->value == null_choice ? 0 : (sd_u64)shape->functions[slot->value - 1];
    sd_run.given_nulls += value == 0;
  } else if (shape->kind != sd_real) {
    const sd_u64 ceiling = cell->object->ceiling;
    value = sd_fit(shape, cell->bit_field ? cell->bit_field->width : 0, value);
    if (ceiling > 0 && value >= ceiling && !(shape->is_signed && (sd_i64)value < 0))
      value %= least(ceiling, 65);
    slot->value = value;
  }
  sd_store(cell, value);
  cell->initial = sd_load(cell);
}
