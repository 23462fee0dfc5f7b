/* Pointer arithmetic, comparisons and casts. A test must not depend on where its objects lie. */
#include "run.h"

enum { max_waiting = 4096 };

/* Operands whose partner has not been evaluated yet. */
static struct operand {
  unsigned number;
  int side;
  sd_i64 value;
} waiting[max_waiting];
static unsigned waiting_count;

void sd_reset_pointers(void) { waiting_count = 0; }

/* True once both operands of an operator are known; `values` then holds them by side. */
static bool pair_up(struct operand operand, sd_i64 values[2]) {
  const struct operand* last = &waiting[waiting_count > 0 ? waiting_count - 1 : 0];
  if (waiting_count > 0 && last->number == operand.number && last->side != operand.side) {
    values[last->side] = last->value;
    values[operand.side] = operand.value;
    --waiting_count;
    return true;
  }
  if (waiting_count == max_waiting)
    sd_drop("its calls nest too deeply");
  waiting[waiting_count++] = operand;
  return false;
}

static void add(char* pointer, sd_i64 bytes) {
  struct object* object = sd_find(pointer);
  if (object)
    sd_reach(object, pointer + bytes - object->base, pointer + bytes - object->base);
  else if (!pointer)
    sd_null();
  else if (!sd_is_readable(bytes < 0 ? pointer + bytes : pointer, bytes < 0 ? -bytes : bytes))
    sd_fault("a pointer is moved outside its object");
}

/* A pointer past the end of one object may equal a pointer to another (C17 6.5.9p6). */
static void keep_apart(struct object* object, const char* pointer) {
  if (!object)
    return;
  if (object->origin == sd_root_object && pointer == object->base + object->max)
    sd_drop("a pointer past the end of a global is compared with a pointer to something else");
  sd_reach(object, pointer - object->base, pointer - object->base);
  object->least_high = most(object->least_high, pointer - object->base + 1);
}

static void compare(char* left, char* right, enum sd_relation relation) {
  struct object *first = sd_find(left), *second = sd_find(right);
  if (first == second && (left || relation == sd_equality)) {
    if (first)
      sd_hint(left - first->base, right - first->base, -1);
    return;
  }
  if (first && second) {
    const struct object *earlier = first < second ? first : second, *later = first < second ? second : first;
    if (earlier->origin == sd_pointee && later->slot >= 0)
      sd_hint(0, first_alias + (earlier - sd_run.objects) - sd_unit.root_count, later->slot);
  }
  if (relation == sd_order)
    sd_drop("pointers into different objects are compared or subtracted");
  if (left && right) {
    keep_apart(first, left);
    keep_apart(second, right);
  }
}

void sd_pointer_operand(sd_address address, unsigned number, int side, enum sd_relation relation, unsigned site) {
  sd_i64 values[2];
  if (!pair_up((struct operand){number, side, (sd_i64)address}, values))
    return;
  sd_run.site = site;
  if (relation == sd_sum)
    add((char*)values[0], values[1]);
  else
    compare((char*)values[0], (char*)values[1], relation);
}

sd_i64 sd_offset_operand(unsigned number, sd_i64 scale, int is_unsigned, unsigned site, sd_i64 offset) {
  const sd_i64 far = 1LL << 31;
  const sd_i64 bytes = scale * (offset > far || offset < (is_unsigned ? 0 : -far) ? far : offset);
  sd_i64 values[2];
  if (bytes > 4096 || bytes < 0)
    sd_hint(offset, 1, -1);
  sd_run.site = site;
  if (pair_up((struct operand){number, 1, bytes}, values))
    add((char*)values[0], values[1]);
  return offset;
}

sd_i64 sd_index(sd_i64 end, unsigned site, sd_i64 index) {
  if (index < 0 || index >= end) {
    sd_hint(index, end / 2, -1);
    sd_run.site = site;
    sd_fault("an index is outside its array");
  }
  return index;
}

/* The cast says what an object really is, if that is still open. */
void sd_cast(sd_address address, unsigned pointee) {
  struct object* object = sd_find(address);
  if (!object || object->origin != sd_pointee || object->base != address || object->is_string)
    return;
  const struct sd_shape *old = shape_of(object->shape), *new = shape_of(pointee);
  if (new->size > old->size &&
      (object->cells == 0 || (object->low == 0 && object->high <= old->size && sd_starts_with(pointee, object->shape))))
    object->shape = pointee;
}

void sd_to_integer(sd_address address, unsigned site) {
  if ((size_t)address + sd_page_bytes >= 2 * sd_page_bytes)
    sd_refuse("it depends on the address of an object", site);
}

void* sd_to_pointer(unsigned site, sd_u64 value) {
  for (const struct sd_root* root = sd_unit.roots; root < sd_unit.roots + sd_unit.root_count; ++root)
    if (root->real_address != 0 && value - root->real_address < (sd_u64)(root->count * shape_of(root->shape)->size))
      return (char*)root->address + (value - root->real_address);
  if (value != 0)
    sd_refuse("it makes a pointer from an integer that is no known register's address", site);
  return nullptr;
}
