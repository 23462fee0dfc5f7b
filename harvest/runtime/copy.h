/* The start of every rewritten copy. */
#include "hooks.h"

#define SD_VSNPRINTF sd_lib_vsnprintf
#define SD_STOP() __builtin_trap()
#include "sd_calls.h"

/* UBSan's own handlers end the process. These hide them, so that a fault ends only the run. */
struct sd_location {
  const char* file;
  unsigned line;
};
#define SD_HANDLER(name, action)                                                                                       \
  __attribute__((used)) static void __ubsan_handle_##name(struct sd_location* at) { action; }
#define SD_UNDEFINED(name, why) SD_HANDLER(name, sd_undefined(why, at->file, at->line))
SD_UNDEFINED(add_overflow_abort, "signed overflow")
SD_UNDEFINED(sub_overflow_abort, "signed overflow")
SD_UNDEFINED(mul_overflow_abort, "signed overflow")
SD_UNDEFINED(negate_overflow_abort, "signed overflow")
SD_UNDEFINED(divrem_overflow_abort, "a division by zero, or one that overflows")
SD_UNDEFINED(shift_out_of_bounds_abort, "a shift out of range")
SD_UNDEFINED(float_cast_overflow_abort, "a floating value that does not fit its integer type")
SD_UNDEFINED(vla_bound_not_positive_abort, "an array whose length is not positive")
SD_UNDEFINED(invalid_builtin_abort, "zero is passed to a builtin that does not take it")
SD_UNDEFINED(builtin_unreachable, "code marked as unreachable is reached")
SD_HANDLER(type_mismatch_v1_abort, sd_null())
