/* Objects and their cells: every access of the copy to anything but its own locals comes here first. */
#include "run.h"

#include <errno.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { region_bytes = 2 * max_object_bytes, max_saved = 1 << 16 };

static char* arena; /* a region for each object that is not a root */
static unsigned short* arena_cells;

/* The old values of static locals, which no test can set. */
static struct {
  char* address;
  char value;
} saved[max_saved];
static unsigned saved_count;

static void* reserve(size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    abort();
  return memory;
}

void sd_start_memory(void) {
  arena = reserve((size_t)max_objects * region_bytes);
  arena_cells = reserve((size_t)max_objects * region_bytes * sizeof *arena_cells);
  sd_run.objects = calloc(sd_unit.root_count + max_objects, sizeof *sd_run.objects);
  for (unsigned number = 0; number < sd_unit.root_count; ++number) {
    const struct sd_root* root = &sd_unit.roots[number];
    const long size = root->count * shape_of(root->shape)->size;
    sd_run.objects[number] = (struct object){.base = root->address ? root->address : (void*)&errno,
                                             .cell_at = reserve((size + 1) * sizeof *arena_cells),
                                             .high = size,
                                             .max = size,
                                             .shape = root->shape,
                                             .slot = -1,
                                             .key = root->key,
                                             .ceiling = root->address ? 0 : 135,
                                             .name = root->name,
                                             .is_exact = true};
  }
}

static void mark(const struct cell* cell, unsigned number) {
  for (unsigned at = 0; at < cell->size; ++at)
    cell->object->cell_at[cell->offset + at] = (unsigned short)number;
}

void sd_reset_memory(void) {
  for (unsigned number = 1; number < sd_run.cell_count; ++number)
    mark(&sd_run.cells[number], 0);
  for (; saved_count > 0; --saved_count)
    *saved[saved_count - 1].address = saved[saved_count - 1].value;
  sd_run.cell_count = 1;
  sd_run.object_count = sd_unit.root_count;
  sd_run.wrote_static = false;
}

struct object* sd_new_object(enum sd_origin origin, unsigned shape, sd_u64 key, const char* name) {
  const size_t number = sd_run.object_count - sd_unit.root_count;
  if (number == max_objects)
    sd_drop("it uses more than 400 objects");
  const size_t start = number * region_bytes + region_bytes / 4 + number % 64 * 64; /* in different cache sets */
  struct object* object = &sd_run.objects[sd_run.object_count++];
  *object = (struct object){.base = arena + start,
                            .cell_at = arena_cells + start,
                            .max = max_object_bytes,
                            .shape = shape,
                            .slot = -1,
                            .key = key,
                            .name = name,
                            .origin = origin};
  return object;
}

struct object* sd_new_value(enum sd_origin origin, unsigned shape, sd_u64 key, const char* name,
                            const struct sd_parameter* parameter, sd_u64 ceiling) {
  struct object* object = sd_new_object(origin, shape, key, name);
  object->parameter = parameter;
  object->ceiling = ceiling;
  sd_touch(object->base, shape_of(shape)->size, sd_void_shape, sd_reads);
  return object;
}

/* The address just past a root counts as that root's only if `ends_count`. */
static struct object* find(sd_address address, bool ends_count) {
  const size_t region = (size_t)((const char*)address - arena) / region_bytes;
  if (region < sd_run.object_count - sd_unit.root_count)
    return &sd_run.objects[sd_unit.root_count + region];
  if (sd_on_stack(address))
    return nullptr;
  for (struct object* root = sd_run.objects; root < sd_run.objects + sd_unit.root_count; ++root)
    if ((size_t)((const char*)address - root->base) < (size_t)root->max + ends_count)
      return root;
  return nullptr;
}

struct object* sd_find(sd_address address) {
  struct object* object = find(address, false);
  return object ? object : find(address, true);
}

void sd_reach(struct object* object, long low, long high) {
  if (low < object->min || high > object->max) {
    if (object->is_exact && !object->is_doubtful && low >= object->min)
      sd_fault("an access or a pointer is beyond the end of its object");
    sd_drop("it reaches outside the objects that a test can set up");
  }
  object->low = least(object->low, low);
  object->high = most(object->high, high);
}

bool sd_is_readable(sd_address address, long size) {
  return (size_t)address >= sd_page_bytes && (size_t)address < 1UL << 47 && (size_t)size <= 1 << 24 &&
         !__asan_region_is_poisoned((void*)address, size);
}

static void touch_untracked(char* address, long size, int mode) {
  if ((size_t)address + max_object_bytes < 2 * max_object_bytes)
    sd_null();
  if (!sd_is_readable(address, size))
    sd_fault("an access is outside its object");
  if (!(mode & sd_writes) || sd_on_stack(address))
    return;
  sd_run.wrote_static = true;
  for (long at = 0; at < size; ++at) {
    if (saved_count == max_saved)
      sd_drop("it writes too much to static locals");
    *(volatile char*)&address[at] = address[at]; /* crashes now if it is constant, and not when it is restored */
    saved[saved_count].address = &address[at];
    saved[saved_count++].value = address[at];
  }
}

static bool is_free(const struct object* object, long offset, long size) {
  for (long at = 0; at < size; ++at)
    if (object->cell_at[offset + at] != 0)
      return false;
  return true;
}

static void add_cell(struct walk* walk, const struct leaf* leaf) {
  struct object* object = walk->object;
  const long size = leaf->bit_field ? leaf->bit_field->run : shape_of(leaf->shape)->size;
  /* The first bit-field of a run stands for the others, which follow it. */
  const struct cell* last = &sd_run.cells[sd_run.cell_count - 1];
  const bool follows = leaf->bit_field && last->bit_field && last->bit_field + 1 == leaf->bit_field &&
                       last->object == object && last->offset == leaf->offset;
  if (!follows && !is_free(object, leaf->offset, size))
    return;
  if (sd_run.cell_count == max_cells)
    sd_drop("it uses more than 16,000 scalars");
  struct cell* cell = &sd_run.cells[sd_run.cell_count];
  *cell = (struct cell){object,    leaf->bit_field,           leaf->offset, size, leaf->shape, -1,
                        leaf->key, .in_union = leaf->in_union};
  if (!follows)
    mark(cell, sd_run.cell_count);
  ++sd_run.cell_count;
  if (!(walk->mode & sd_reads) && walk->low <= leaf->offset && leaf->offset + size <= walk->high)
    return;
  cell->is_undefined = object->is_uninitialised && !leaf->bit_field;
  /* Most of a large copy is left zero, as a test's objects start. */
  const bool is_bulk = walk->high - walk->low > 256 && sd_run.used.count > max_slots / 8;
  if (object->is_blank || ((leaf->is_const || is_bulk) && object->origin != sd_root_object))
    sd_store(cell, 0);
  else if (!leaf->is_const)
    sd_draw(cell, leaf->name);
}

static void use(struct cell* cell, int mode, bool is_copy) {
  if (mode & sd_volatile && !is_copy)
    sd_note_shared(cell, mode);
  sd_sequence(cell, mode);
  if (mode & sd_reads && cell->is_undefined && !is_copy)
    sd_fault("allocated memory is read before it is written");
  if (mode & sd_reads && sd_run.is_traced && cell->slot >= 0 && sd_run.read_count < max_events)
    sd_run.reads[sd_run.read_count++] = (unsigned short)cell->slot;
  if (mode & sd_writes) {
    cell->is_written = true;
    cell->is_copied = is_copy;
    cell->is_undefined = false;
  }
}

static bool is_alike(const struct cell* cell, long offset, const struct sd_shape* access) {
  const struct sd_shape* own = shape_of(cell->shape);
  return cell->offset == offset && !cell->bit_field &&
         (own->same == access->same ||
          (own->kind == access->kind && own->size == access->size && (own->kind == sd_integer || cell->in_union)));
}

/* A string ends at its first zero, so the characters before `offset` must be decided too. */
static void require_within_string(struct object* object, long offset) {
  for (long at = 0; at < offset; ++at) {
    if (object->cell_at[at] == 0)
      sd_walk(&(struct walk){at, at + 1, sd_void_shape, add_cell, object, sd_reads});
    if (sd_run.cells[object->cell_at[at]].initial == 0)
      (object->is_doubtful || sd_run.cells[object->cell_at[at]].is_written ? sd_drop
                                                                           : sd_fault)("a string is read past its end");
  }
}

/* A store to one member of a union ends the life of the others. */
static void replace_members(struct object* object, long offset, long size) {
  for (long at = offset; at < offset + size; ++at) {
    struct cell* cell = &sd_run.cells[object->cell_at[at]];
    if (cell->in_union) {
      cell->is_replaced = true;
      mark(cell, 0);
    }
  }
}

static void touch_range(struct object* object, long offset, long size, unsigned shape, int mode) {
  const struct sd_shape* access = shape_of(shape);
  const bool is_copy = shape == sd_void_shape;
  if (shape_of(object->shape)->kind == sd_opaque)
    object->shape = is_copy ? sd_byte_shape : shape;
  if (object->is_string)
    require_within_string(object, offset + size - 1);
  if (!is_copy && !is_byte(access) && !(mode & sd_reads))
    replace_members(object, offset, size);
  sd_run.steps += size / 2;
  ++object->cells;
  sd_walk(&(struct walk){offset, offset + size, shape, add_cell, object, mode});
  for (long at = offset; at < offset + size;) {
    struct cell* cell = &sd_run.cells[object->cell_at[at]];
    if (object->cell_at[at] == 0 && is_copy) {
      object->base[at++] = 0; /* padding */
      continue;
    }
    if (!is_copy && (object->cell_at[at] == 0 ||
                     (!is_alike(cell, offset, access) && (is_address(access) || is_address(shape_of(cell->shape)) ||
                                                          !(is_byte(access) || cell->in_union)))))
      sd_drop("an object is used as two types");
    use(cell, mode, is_copy);
    at = cell->offset + cell->size;
  }
}

void sd_touch(sd_address address, long size, unsigned shape, int mode) {
  sd_step();
  if (size == 0)
    return;
  struct object* object = find(address, false);
  if (!object)
    return touch_untracked((char*)address, size, mode);
  const long offset = (const char*)address - object->base;
  if ((size_t)size > 1UL << 32)
    size = 1L << 32;
  sd_reach(object, offset, offset + size);
  if (object->is_freed)
    (sd_run.has_aliases ? sd_drop : sd_fault)("memory is used after it is freed");
  struct cell* cell = &sd_run.cells[object->cell_at[offset]];
  if (object->cell_at[offset] != 0 && shape != sd_void_shape && is_alike(cell, offset, shape_of(shape)))
    use(cell, mode, false);
  else if (size > 4 * max_cells)
    sd_drop("it uses more than 16,000 scalars");
  else
    touch_range(object, offset, size, shape, mode);
}

void sd_access(sd_address address, unsigned shape, int mode, unsigned site) {
  const struct sd_shape* access = shape_of(shape);
  sd_run.site = site;
  if (access->kind == sd_unsupported && sd_find(address))
    sd_drop("it uses a type that is not supported, such as long double");
  sd_touch(address, access->size, is_scalar(access) ? shape : sd_void_shape, mode);
}

void sd_access_bytes(sd_address address, sd_size size, int mode, unsigned site) {
  sd_run.site = site;
  if (address)
    sd_touch(address, size, sd_void_shape, mode);
}
