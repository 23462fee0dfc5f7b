/* What shakedown tells the search runtime about a unit. The C++ side includes this too, for the enums and the keys. */
#pragma once

typedef unsigned long long sd_u64;
typedef long long sd_i64;

enum sd_kind {
  sd_opaque,      /* void, or a type that is incomplete or has no name */
  sd_unsupported, /* long double, __int128, vectors and the like */
  sd_array,
  sd_struct,
  sd_union,
  sd_integer, /* this and the rest are scalars */
  sd_bool,
  sd_real,
  sd_pointer,
  sd_function_pointer
};

/* What a parameter is for. A buffer's length is the next parameter. */
enum sd_role { sd_plain, sd_string, sd_buffer, sd_length, sd_format };

/* What a double must do beyond returning a value. */
enum sd_behaviour {
  sd_returns,
  sd_stops,
  sd_mallocs,
  sd_callocs,
  sd_reallocs,
  sd_strdups,
  sd_frees,
  sd_locks,
  sd_unlocks,
  sd_may_vanish /* it is declared const or pure, so a compiler may drop or merge calls to it */
};

/* Where an object of a run comes from. The value of a parameter, a result or an effect is an object too. */
enum sd_origin { sd_root_object, sd_parameter_value, sd_result_value, sd_effect_value, sd_pointee };

/* What a double changes. Other values are the numbers of its arguments. */
enum { sd_to_result = -1, sd_to_object = -2 };

enum sd_mode { sd_reads = 1, sd_writes = 2, sd_volatile = 4 };
enum sd_relation { sd_equality, sd_order, sd_sum };
enum { sd_void_shape, sd_byte_shape, sd_page_bytes = 4096, sd_logged_bytes = 48 };

/* An input maps keys to values. A key names a place by the way to it, so it survives changes to the code. */
static __inline__ sd_u64 sd_key(sd_u64 parent, sd_u64 step) {
  sd_u64 key = (parent ^ parent >> 31) * 0x9e3779b97f4a7c15ULL + step + 1;
  key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9ULL;
  return key ^ key >> 32;
}
static __inline__ sd_u64 sd_parameter_key(unsigned number) { return sd_key(1, number); }

#ifndef __cplusplus
struct sd_field {
  const char* name; /* empty for an anonymous member */
  sd_u64 key;
  unsigned shape;
  long offset;
  unsigned bit, width, run; /* adjacent bit-fields share the `offset` and the `run` of bytes */
  char is_const;
};

struct sd_shape {
  enum sd_kind kind;
  char is_signed;
  unsigned same; /* equal for two names of one type */
  long size;
  unsigned element;
  long count; /* of elements, or of whichever list is set */
  const struct sd_field* fields;
  const sd_i64* enumerators;
  void* const* functions;
};

struct sd_parameter {
  const char* name;
  unsigned shape;
  enum sd_role role;
  char is_nonnull, is_restrict, points_to_const;
};

/* A function under test, or a double. */
struct sd_function {
  const char* name;
  sd_u64 key;
  unsigned result, count;
  const struct sd_parameter* parameters;
  enum sd_behaviour behaviour;
  void (*call)(void** arguments, void* result);
  unsigned first_branch, end_branch;
  const int* changing; /* the roots that may change during a masked call, ended by -1 */
};

/* A global, or registers. */
struct sd_root {
  const char* name;
  sd_u64 key;
  void* address; /* null for errno */
  unsigned shape;
  long count;
  sd_u64 real_address;
};

struct sd_span {
  void* address;
  long size;
};

struct sd_unit {
  const struct sd_shape* shapes;
  const struct sd_function *functions, *doubles;
  const struct sd_root* roots;
  const struct sd_span* shared; /* ended by a null address */
  unsigned root_count, double_count, branch_count;
  char* log;
  unsigned* logged;
};
extern const struct sd_unit sd_unit;
#endif
