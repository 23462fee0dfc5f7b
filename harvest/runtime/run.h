/* One run of the function under test.
 *
 * Nothing is set up beforehand. When the code first reads a scalar that it did not write, be it a global, a register or
 * something behind a pointer, that scalar becomes a `cell` and takes its value from the input. A pointer's value is a
 * new object, whose size is however much of it the run goes on to use. So a run has just the extra parameters that it
 * needs, and a buffer always fits the fields that describe it. */
#pragma once

#include "hooks.h"

#include <stddef.h>
#include <string.h>

enum {
  max_slots = 2048,
  max_cells = 16000,
  max_objects = 400,
  max_object_bytes = 1 << 18,
  max_calls = 300,
  max_effects = 1000,
  max_changes = 64,
  max_events = 16384,
  compared_slots = 12, /* the first ones, which say how alike two inputs are */
  /* `memcmp` and `strcmp` promise only a sign. They return this, so that a test can tell it from a real value. */
  any_positive = 0x5ca1ab,
};
enum { null_choice, new_choice, first_alias }; /* the values of a pointer's slot */

struct slot {
  sd_u64 key, value;
};

struct input {
  sd_u64 seed; /* decides each slot that is not listed */
  sd_u64 count;
  struct slot slots[max_slots];
};

struct object {
  char* base;
  unsigned short* cell_at; /* by offset from `base`; 0 for none */
  long low, high;          /* the offsets in use */
  long min, max;           /* those allowed */
  long least_high;         /* in a test it reaches this far, even if that is not allowed */
  unsigned shape, cells;
  int slot; /* of the pointer that led here */
  sd_u64 key;
  sd_u64 ceiling; /* if not 0, its value is below this */
  const char* name;
  const struct sd_parameter* parameter;
  enum sd_origin origin;
  bool is_exact;    /* to go past `max` is a fault */
  bool is_doubtful; /* unless that may come from how the input was guessed */
  bool is_string, is_unique, is_freed, is_blank, is_uninitialised;
};

struct cell {
  struct object* object;
  const struct sd_field* bit_field;
  long offset;
  unsigned size, shape;
  int slot; /* -1 unless its value came from the input */
  sd_u64 key, initial;
  unsigned read_at, written_at, reads;
  bool in_union, is_written, is_copied, is_undefined, is_replaced, is_frozen;
};

/* A scalar inside an object. */
struct leaf {
  long offset;
  unsigned shape;
  const struct sd_field* bit_field;
  sd_u64 key;
  const char* name; /* of the innermost member */
  bool in_union, is_const;
};

struct walk {
  long low, high;
  unsigned wanted; /* chooses among a union's members; `sd_void_shape` for the largest */
  void (*visit)(struct walk*, const struct leaf*);
  struct object* object;
  int mode;
  char* path; /* if set, receives the designators of each leaf */
};

/* Bytes that a double copies. */
struct effect {
  unsigned call;
  const char* name;
  int to;
  struct object *source, *target;
  long size;
};

/* A new value that a shared volatile object has from one of its reads on. */
struct change {
  struct cell* cell;
  unsigned read;
  sd_u64 value;
};

/* A way to change the input, which the mutator may try: `slot` becomes `right`, or if it is -1, whatever made `left`.
 */
struct hint {
  sd_u64 left, right;
  int slot;
  unsigned reads;
  /* Or, if this is set, its `size` bytes become the elements from index `right` on of the object whose key is `left`.
   */
  const unsigned char* text;
  unsigned size;
};

enum end { returned, faulted, dropped };

struct run {
  const struct sd_function* function;
  enum end end;
  const char *why, *file;
  unsigned site, line;
  long steps, max_steps;
  bool is_traced, is_reported, is_out_of_steps, has_aliases, wrote_static;
  unsigned given_nulls, calls, locks;

  struct input used; /* each slot that the run asked for, in order */
  unsigned slot_shapes[max_slots];
  struct object* objects; /* the roots come first */
  struct cell cells[max_cells];
  struct effect effects[max_effects];
  struct change changes[max_changes];
  unsigned object_count, cell_count, effect_count, change_count;

  unsigned char* hits; /* by branch */
  unsigned* branches;  /* those with hits */
  unsigned branch_count;

  /* Only if it is traced. */
  struct hint hints[max_events];
  unsigned short reads[max_events]; /* slots */
  unsigned hint_count, read_count;
  unsigned focus, focus_visits, hints_at_focus, reads_at_focus;
};
extern struct run sd_run;

static inline const struct sd_shape* shape_of(unsigned shape) { return &sd_unit.shapes[shape]; }
static inline bool is_scalar(const struct sd_shape* shape) { return shape->kind >= sd_integer; }
static inline bool is_byte(const struct sd_shape* shape) { return shape->kind == sd_integer && shape->size == 1; }
static inline bool is_address(const struct sd_shape* shape) { return shape->kind >= sd_pointer; }
static inline long least(long a, long b) { return a < b ? a : b; }
static inline long most(long a, long b) { return a > b ? a : b; }
static inline size_t input_bytes(const struct input* input) {
  return offsetof(struct input, slots) + input->count * sizeof(struct slot);
}

/* run.c */
void sd_start(const struct sd_function* function);
void sd_execute(const struct input* input, long max_steps);
[[noreturn]] void sd_fault(const char* why);
[[noreturn]] void sd_drop(const char* why);
void sd_hint(sd_u64 left, sd_u64 right, int slot);
bool sd_on_stack(sd_address address);
void sd_sequence(struct cell* cell, int mode);
void sd_note_shared(struct cell* cell, int mode);

/* values.c */
sd_u64 sd_random(void);
void sd_seed_random(sd_u64 seed);
void sd_use_input(const struct input* input);
sd_u64 sd_any_value(const struct sd_shape* shape, sd_u64 random, unsigned style);
/* Adds a slot to `sd_run.used`. Its value is the input's if that has one, else `*usual` half of the time. */
struct slot* sd_take_slot(sd_u64 key, unsigned shape, const sd_u64* usual);
sd_u64 sd_fit(const struct sd_shape* shape, unsigned width, sd_u64 value);
/* If the cell is a pointer, its object gets that name. */
void sd_draw(struct cell* cell, const char* name);
sd_u64 sd_load(const struct cell* cell);
void sd_store(const struct cell* cell, sd_u64 value);

/* shapes.c */
void sd_walk(struct walk* walk);
bool sd_starts_with(unsigned outer, unsigned inner);

/* memory.c */
void sd_start_memory(void);
void sd_reset_memory(void);
struct object* sd_new_object(enum sd_origin origin, unsigned shape, sd_u64 key, const char* name);
/* A new object of one element, all drawn. */
struct object* sd_new_value(enum sd_origin origin, unsigned shape, sd_u64 key, const char* name,
                            const struct sd_parameter* parameter, sd_u64 ceiling);
struct object* sd_find(sd_address address);
void sd_reach(struct object* object, long low, long high);
/* `shape` is `sd_void_shape` for bytes that are only copied. */
void sd_touch(sd_address address, long size, unsigned shape, int mode);
bool sd_is_readable(sd_address address, long size);

/* pointers.c */
void sd_reset_pointers(void);

/* doubles.c */
void sd_reset_doubles(void);

/* search.c */
void sd_feature(sd_u64 feature);

/* mutator.c */
void sd_choose_base(const struct input* input, unsigned focus);
void sd_mutate(struct input* mutant, const struct input* other);

/* keep.c */
void sd_start_keeping(void);
/* Returns whether the last run did something that no run did before. */
bool sd_consider(void);
bool sd_is_covered(void);
/* An input that came close to a branch that is not covered, or null. */
const struct input* sd_frontier(unsigned* focus);
const struct input* sd_any_kept(void);
struct input* sd_copy(const struct input* input);
void sd_report_kept(unsigned extras);

/* report.c */
enum { usual_steps = 20000, most_steps = 3000000 };
void sd_report(const struct input* input, const char* purpose);
void sd_report_dropped(const char* why, unsigned site, unsigned long count);
