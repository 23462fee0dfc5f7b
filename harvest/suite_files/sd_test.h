/* Written by shakedown harvest. What its tests are written in. It comes after the code under test. */
#include "sd_calls.h"

#undef printf
int printf(const char*, ...);

#ifdef __GNUC__
#define SD_COPY __builtin_memcpy
#define SD_STOP() __builtin_trap()
#else
#define SD_COPY sd_copy_bytes
#define SD_STOP() for (;;)
static void sd_copy_bytes(void* target, const void* source, unsigned long size) {
  while (size-- > 0)
    ((char*)target)[size] = ((const char*)source)[size];
}
#endif

/* Doubles. Calls are numbered from 1, whichever double they go to. */

static struct sd_effect {
  unsigned call;
  int argument;
  volatile void* target;
  const void* source;
  unsigned long size;
} sd_effects[1000];
static unsigned sd_effect_count;

static void sd_plan(unsigned call, int argument, volatile void* target, const void* source, unsigned long size) {
  struct sd_effect* effect = &sd_effects[sd_effect_count++];
  effect->call = call;
  effect->argument = argument;
  effect->target = target;
  effect->source = source;
  effect->size = size;
}

/* Does what is planned for this call's argument of that number, or with -1 for its result and for other objects. */
static void sd_deliver(int argument, const volatile void* address) {
  const struct sd_effect* effect;
  for (effect = sd_effects; effect < sd_effects + sd_effect_count; ++effect)
    if (effect->call == sd_calls && effect->argument == argument)
      SD_COPY(effect->target ? (void*)effect->target : (void*)address, effect->source ? effect->source : (void*)address,
              effect->size);
}

#define SD_VALUE(type, value) &(type){value}, sizeof(type)
#define SD_RETURNS(call, name, ...) sd_plan(call, -1, 0, __VA_ARGS__)
#define SD_STORES(call, name, argument, ...) sd_plan(call, argument, 0, __VA_ARGS__)
#define SD_CHANGES(call, name, object, ...) sd_plan(call, -1, &(object), __VA_ARGS__)
/* As realloc and strdup do, from their first argument. */
#define SD_COPIES(call, name, target, size) sd_plan(call, 0, target, 0, size)

/* Registers and shared volatile objects; see sd_hardware.c. */

void* sd_map_registers(unsigned long address, unsigned long size);
void sd_before_read(unsigned read, volatile void* object, unsigned size, unsigned long long value);
void sd_watch(int on);
#define SD_BEFORE_READ(read, object, value) sd_before_read(read, &(object), sizeof(object), value)

/* Checks. */

static const char* sd_case;
static int sd_failures;
static long sd_i;

static void sd_begin(const char* name) {
  sd_case = name;
  sd_logged = sd_calls = sd_effect_count = 0;
}

static void sd_check(int holds, const char* what) {
  if (!holds) {
    printf("case %s: not true: %s\n", sd_case, what);
    ++sd_failures;
  }
}

static void sd_check_integer(unsigned long long found, unsigned long long expected, const char* what) {
  if (found != expected) {
    printf("case %s: %s is %lld, not %lld\n", sd_case, what, (long long)found, (long long)expected);
    ++sd_failures;
  }
}

static int sd_same_text(const volatile void* found, const char* expected) {
  const volatile char* text = (const volatile char*)found;
  while (text && *text && *text == *expected)
    ++text, ++expected;
  return text && *text == *expected;
}

static void sd_check_calls(const char* expected) {
  sd_log[sd_logged] = 0;
  if (!sd_same_text(sd_log, expected)) {
    printf("case %s: the calls are\n  %s\nnot\n  %s\n", sd_case, sd_log, expected);
    ++sd_failures;
  }
}

#define SD_RUN(id) sd_begin(#id), case_##id()
#define SD_CHECK(condition) sd_check(condition, #condition)
#define SD_CHECK_EQUAL(found, expected) sd_check_integer(found, expected, #found)
#define SD_CHECK_TEXT(found, expected) sd_check(sd_same_text(found, expected), #found " is " #expected)

/* For elements of arrays: `element` is indexed by sd_i, which counts up from `first`. */
#define SD_EACH(first, action, ...)                                                                                    \
  do {                                                                                                                 \
    static const unsigned long long sd_values[] = {__VA_ARGS__};                                                       \
    for (sd_i = first; sd_i < first + (long)(sizeof sd_values / sizeof *sd_values); ++sd_i)                            \
      action;                                                                                                          \
  } while (0)
#define SD_SET_EACH(element, first, ...) SD_EACH(first, element = sd_values[sd_i - first], __VA_ARGS__)
#define SD_CHECK_EACH(element, first, ...) SD_EACH(first, SD_CHECK_EQUAL(element, sd_values[sd_i - first]), __VA_ARGS__)
#define SD_SET_TEXT(element, first, text)                                                                              \
  for (sd_i = first; sd_i < first + (long)sizeof text - 1; ++sd_i)                                                     \
  element = text[sd_i - first]
#define SD_CHECK_CHARS(element, first, text)                                                                           \
  for (sd_i = first; sd_i < first + (long)sizeof text - 1; ++sd_i)                                                     \
  sd_check_integer((unsigned char)element, (unsigned char)text[sd_i - first], #element)
#define SD_FOR(first, last) for (sd_i = first; sd_i <= last; ++sd_i)

/* A test that fails where the types that its code uses are not as they were says so, and exits as skipped. */

#if defined __FLT_EVAL_METHOD__ && __FLT_EVAL_METHOD__ == 2
#define SD_HAS_EXCESS_PRECISION 1
#else
#define SD_HAS_EXCESS_PRECISION 0
#endif

static int sd_is_little_endian(void) {
  const unsigned one = 1;
  return *(const unsigned char*)&one;
}

static int sd_assume(long now, long then, const char* what) {
  if (sd_failures > 0 && now != then)
    printf("a difference of type sizes, not a miscompile: %s is %ld here, and was %ld\n", what, now, then);
  return sd_failures > 0 && now != then;
}

#define SD_ASSUME(what, then)                                                                                          \
  if (sd_assume((long)(what), then, #what))                                                                            \
  return 77
