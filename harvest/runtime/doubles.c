/* Masked calls. Each takes its result, and what it stores through its arguments, from the input. */
#include "run.h"

#include <stdlib.h>

enum { drawn_bytes = 32, max_filled_bytes = 4096 };

static unsigned* calls_to; /* by double */
static struct cell order;  /* stands for the outside world, which every call changes */

struct call {
  const struct sd_function* callee;
  void** arguments;
  sd_u64 key;
};

void sd_reset_doubles(void) {
  if (!calls_to)
    calls_to = calloc(sd_unit.double_count + 1, sizeof *calls_to);
  if (sd_run.calls > 0)
    memset(calls_to, 0, sd_unit.double_count * sizeof *calls_to);
  sd_run.calls = sd_run.locks = sd_run.effect_count = 0;
  order = (struct cell){0};
}

static char* pointer_argument(const struct call* call, unsigned number) { return *(char**)call->arguments[number]; }

static sd_u64 size_argument(const struct call* call, unsigned number) {
  const struct sd_shape* shape = shape_of(call->callee->parameters[number].shape);
  sd_u64 value = 0;
  memcpy(&value, call->arguments[number], shape->size);
  value = sd_fit(shape, 0, value);
  return shape->is_signed && (sd_i64)value < 0 ? 0 : value;
}

static void add_effect(const struct call* call, int to, struct object* source, struct object* target, long size) {
  if (sd_run.effect_count == max_effects)
    sd_drop("its masked calls do too much");
  sd_run.effects[sd_run.effect_count++] = (struct effect){sd_run.calls, call->callee->name, to, source, target, size};
}

static void store_value(const struct call* call, int to, struct object* target, void* address, unsigned shape,
                        sd_u64 key) {
  struct object* value =
      sd_new_value(sd_effect_value, shape, key, call->callee->name, nullptr, target ? target->ceiling : 0);
  sd_lib_memmove(address, value->base, shape_of(shape)->size);
  add_effect(call, to, value, target, shape_of(shape)->size);
}

/* Returns the length of the buffer that it filled. */
static long fill_buffer(const struct call* call, unsigned number, unsigned element) {
  const long size = shape_of(element)->size > 0 ? shape_of(element)->size : 1;
  const sd_u64 wanted = size_argument(call, number + 1);
  const long bytes = wanted > max_filled_bytes / (sd_u64)size ? max_filled_bytes : (long)wanted * size;
  struct object* value =
      sd_new_object(sd_effect_value, size > 1 ? element : sd_byte_shape, sd_key(call->key, number), call->callee->name);
  memset(value->base, 0, bytes);
  sd_touch(value->base, least(bytes, drawn_bytes), sd_void_shape, sd_reads);
  sd_reach(value, 0, bytes);
  sd_touch(pointer_argument(call, number), bytes, sd_void_shape, sd_writes);
  memcpy(pointer_argument(call, number), value->base, bytes);
  add_effect(call, (int)number, value, nullptr, bytes);
  return bytes / size;
}

/* Reads what the log will show, and fills what looks like an output. Returns a bound on the result, or 0. */
static sd_u64 use_argument(const struct call* call, unsigned number) {
  const struct sd_parameter* parameter = &call->callee->parameters[number];
  const struct sd_shape* shape = shape_of(parameter->shape);
  if (shape->kind != sd_pointer || !pointer_argument(call, number))
    return 0;
  char* pointer = pointer_argument(call, number);
  const struct sd_shape* pointee = shape_of(shape->element);
  if (parameter->role == sd_string || parameter->role == sd_format) {
    sd_lib_strlen(pointer);
  } else if (parameter->role == sd_buffer && !parameter->points_to_const) {
    return fill_buffer(call, number, shape->element) + 1;
  } else if (parameter->role == sd_buffer) {
    const sd_u64 length = size_argument(call, number + 1);
    sd_touch(pointer, length < sd_logged_bytes ? (long)length : sd_logged_bytes, sd_void_shape, sd_reads);
    return length + 1;
  } else if (!parameter->points_to_const && pointee->size > 0 && pointee->size <= max_filled_bytes &&
             (sd_on_stack(pointer) || (is_scalar(pointee) && !is_byte(pointee)))) {
    store_value(call, (int)number, nullptr, pointer, shape->element, sd_key(call->key, number));
  }
  return 0;
}

static struct object* release(char* pointer) {
  struct object* object = sd_find(pointer);
  if (!object || object->origin != sd_pointee || object->base != pointer)
    sd_drop("it frees what a test cannot allocate");
  if (object->is_freed)
    (sd_run.has_aliases ? sd_drop : sd_fault)("memory is freed twice");
  return object;
}

static sd_u64 requested_bytes(const struct call* call) {
  sd_u64 bytes = 0;
  switch (call->callee->behaviour) {
  case sd_callocs:
    return __builtin_mul_overflow(size_argument(call, 0), size_argument(call, 1), &bytes) ? -1ULL : bytes;
  case sd_reallocs: return size_argument(call, 1);
  case sd_strdups: return sd_lib_strlen(pointer_argument(call, 0)) + 1;
  default: return size_argument(call, 0);
  }
}

static void allocate(const struct call* call, char* block) {
  const enum sd_behaviour behaviour = call->callee->behaviour;
  const sd_u64 bytes = requested_bytes(call);
  char* old = behaviour == sd_reallocs || behaviour == sd_strdups ? pointer_argument(call, 0) : nullptr;
  struct object* object = sd_find(block);
  if (!object)
    return;
  sd_hint(bytes, 16, -1);
  if (bytes > max_object_bytes)
    sd_drop("it allocates more than 256 KB at once");
  object->max = (long)bytes;
  object->is_exact = object->is_blank = true;
  object->is_uninitialised = behaviour != sd_callocs;
  if (!old)
    return;
  long copied = (long)bytes;
  if (behaviour == sd_reallocs) {
    /* Of an input, only the part in use so far is copied. The rest is decided when it is read. */
    struct object* source = release(old);
    copied = least(copied, source->high);
    object->is_blank = source->is_blank;
    object->is_uninitialised = source->is_uninitialised;
    sd_lib_memmove(block, old, copied);
    source->is_freed = true;
  } else {
    sd_lib_memmove(block, old, copied);
  }
  add_effect(call, sd_to_object, nullptr, object, copied);
}

int sd_masked(unsigned number, void** arguments, void* result) {
  const struct sd_function* callee = &sd_unit.doubles[number];
  const struct call call = {callee, arguments, sd_key(callee->key, calls_to[number]++)};
  if (++sd_run.calls > max_calls)
    sd_drop("it makes more than 300 masked calls");
  if (callee->behaviour == sd_stops)
    sd_drop("it calls a function that does not return, as a failed assertion does");
  if (callee->behaviour == sd_may_vanish)
    sd_drop("it calls a masked function that is declared const or pure; keep that one with --real");
  sd_sequence(&order, sd_writes);

  sd_u64 ceiling = 0;
  const bool is_plain = callee->behaviour == sd_returns;
  for (unsigned at = 0; at < callee->count; ++at) {
    if (callee->parameters[at].is_nonnull && !pointer_argument(&call, at))
      sd_null();
    if (is_plain || callee->parameters[at].role == sd_string)
      ceiling += use_argument(&call, at);
  }
  if (callee->behaviour == sd_frees && pointer_argument(&call, 0))
    release(pointer_argument(&call, 0))->is_freed = true;

  sd_run.locks -= callee->behaviour == sd_unlocks && sd_run.locks > 0;
  for (const int* root = sd_run.function->changing; *root >= 0; ++root) {
    struct object* object = &sd_run.objects[*root];
    if (sd_run.locks == 0 || !sd_unit.roots[*root].address)
      store_value(&call, sd_to_object, object, object->base, object->shape, sd_key(call.key, object->key));
  }
  sd_run.locks += callee->behaviour == sd_locks;

  const struct sd_shape* shape = shape_of(callee->result);
  if (shape->size > 0) {
    const unsigned nulls = sd_run.given_nulls;
    struct object* value = sd_new_value(sd_effect_value, callee->result, call.key, callee->name, nullptr, ceiling);
    memcpy(result, value->base, shape->size);
    add_effect(&call, sd_to_result, value, nullptr, shape->size);
    if (sd_run.is_traced && sd_run.read_count < max_events && sd_run.used.count > 0) /* a long double takes no slot */
      sd_run.reads[sd_run.read_count++] = (unsigned short)(sd_run.used.count - 1);
    if (callee->behaviour >= sd_mallocs && callee->behaviour <= sd_strdups) {
      sd_run.given_nulls = nulls; /* an allocation may fail, so to use its null result is a fault */
      allocate(&call, *(char**)result);
    }
  }
  return sd_run.is_reported;
}
