/* The search for one function's inputs: the given ones, then adaptive random ones, then libFuzzer's loop.
 *
 * Standard input holds the function's number, a seed, the CPU seconds and the number of extras. Each further line is an
 * input: '!' if it is to be reported whatever it does, else '+'; its seed; its count of slots; and each key and value.
 */
#include "run.h"

#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { bank_size = 2048, random_rounds = 150, candidates = 6, max_promising = 32 };

/* libFuzzer's view of a run: its branches, in one bank if it returned and in another if not, and its other features. */
__attribute__((section("__libfuzzer_extra_counters"), aligned(64))) static unsigned char counters[3][bank_size];
static bool features[bank_size], has_new_feature;

static double seconds, last_progress;
static unsigned extras;
static unsigned long runs;
static struct input* promising[max_promising]; /* they did something new, and have not been a base yet */
static unsigned promising_count;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void sd_feature(sd_u64 feature) {
  counters[2][feature % bank_size] = 1;
  has_new_feature |= !features[feature % bank_size];
  features[feature % bank_size] = true;
}

static void finish(void) {
  __sanitizer_set_death_callback(nullptr);
  sd_report_kept(extras);
  fflush(stdout);
  _Exit(0);
}

static void attempt(const struct input* input) {
  static long steps, long_steps;
  has_new_feature = false;
  sd_execute(input, usual_steps);
  steps += sd_run.steps;
  if (sd_run.is_out_of_steps && long_steps * 4 < steps) { /* it may be counting out a timeout */
    sd_execute(input, most_steps);
    long_steps += sd_run.steps;
  }
  const struct sd_function* function = sd_run.function;
  for (unsigned at = 0; at < sd_run.branch_count; ++at) {
    const unsigned branch = sd_run.branches[at];
    const bool counts = sd_run.end == returned && branch >= function->first_branch && branch < function->end_branch;
    counters[sd_run.end != returned][branch % bank_size] = counts ? least(sd_run.hits[branch], 4) : 1;
  }
  counters[2][0] = 1;
  if (sd_consider() || has_new_feature) {
    last_progress = now();
    if (promising_count < max_promising)
      promising[promising_count++] = sd_copy(&sd_run.used);
  }
  if (++runs % 64 == 0 || sd_run.steps > usual_steps) {
    const double time = now();
    if (time > seconds || time - last_progress > seconds / 4 + last_progress / 2)
      finish();
  }
}

static double magnitude(sd_u64 value) {
  const sd_u64 size = (sd_i64)value < 0 ? -value : value;
  const double bits = size == 0 ? 0 : 64 - __builtin_clzll(size);
  return (sd_i64)value < 0 ? -bits : bits;
}

/* Each of the first slots adds up to 1, the more the further apart the two values are in order of magnitude. */
static double distance(const struct input* a, const struct input* b) {
  double sum = 0;
  for (long at = 0; at < least(compared_slots, least(a->count, b->count)); ++at) {
    const sd_u64 x = a->slots[at].value, y = b->slots[at].value;
    const double apart = __builtin_fabs(magnitude(x) - magnitude(y)) + (x != y);
    sum += apart / (apart + 2);
  }
  return sum;
}

/* Of some random inputs, the one farthest from all those tried so far is run. */
static void search_randomly(void) {
  static struct input candidate, best;
  static unsigned shapes[max_slots];
  struct input* tried[random_rounds];
  for (unsigned round = 0; round < random_rounds; ++round) {
    candidate.count = round == 0 ? 0 : least(sd_run.used.count, 8);
    memcpy(candidate.slots, sd_run.used.slots, candidate.count * sizeof *candidate.slots);
    memcpy(shapes, sd_run.slot_shapes, candidate.count * sizeof *shapes);
    double farthest = -1;
    for (unsigned drawn = 0; drawn < candidates; ++drawn) {
      candidate.seed = sd_random();
      for (unsigned at = 0; at < candidate.count; ++at) {
        const struct sd_shape* shape = shape_of(shapes[at]);
        const sd_u64 value = sd_any_value(shape, sd_random(), round % 4);
        candidate.slots[at].value = shape->kind == sd_pointer ? new_choice : value;
      }
      double nearest = max_slots;
      for (unsigned earlier = 0; earlier < round; ++earlier)
        nearest = __builtin_fmin(nearest, distance(&candidate, tried[earlier]));
      if (nearest > farthest) {
        farthest = nearest;
        memcpy(&best, &candidate, input_bytes(&candidate));
      }
    }
    tried[round] = sd_copy(&best);
    attempt(&best);
  }
}

static const struct input* as_input(const unsigned char* data, size_t size) {
  static struct input input;
  input.seed = input.count = 0;
  memcpy(&input, data, least(size, sizeof input));
  if (input.count > max_slots || input_bytes(&input) != size)
    input.count = 0;
  return &input;
}

size_t LLVMFuzzerCustomMutator(unsigned char* data, size_t size, size_t max_size, unsigned seed) {
  static unsigned left; /* mutants of the present base */
  static struct input mutant;
  (void)seed;
  if (left == 0) {
    unsigned focus = -1;
    struct input* fresh = promising_count > 0 ? promising[--promising_count] : nullptr;
    const struct input* near = sd_random() % 3 > 0 ? sd_frontier(&focus) : nullptr;
    sd_choose_base(fresh ? fresh : near && sd_random() % 4 > 0 ? near : as_input(data, size), focus);
    left = fresh ? 48 : 12;
    free(fresh);
  }
  --left;
  sd_mutate(&mutant, sd_any_kept());
  const size_t bytes = least(input_bytes(&mutant), max_size);
  memcpy(data, &mutant, bytes);
  return bytes;
}

int LLVMFuzzerTestOneInput(const unsigned char* data, size_t size) {
  static unsigned long polished; /* runs since all was covered, which may yet find shorter inputs and faults */
  attempt(as_input(data, size));
  if (sd_is_covered() && ++polished > 1500)
    finish();
  return 0;
}

static void read_inputs(void) {
  static struct input input;
  for (char mark; scanf(" %c %llx %llx", &mark, &input.seed, &input.count) == 3;) {
    if (input.count > max_slots) { /* too large to run; the next may not be */
      if (scanf("%*[^\n]") == EOF)
        return;
      continue;
    }
    for (struct slot* slot = input.slots; slot < input.slots + input.count; ++slot)
      if (scanf("%llx %llx", &slot->key, &slot->value) != 2)
        return;
    if (mark == '!')
      sd_report(&input, "stored");
    sd_execute(&input, mark == '!' ? most_steps : usual_steps);
    if (sd_consider() && promising_count < max_promising)
      promising[promising_count++] = sd_copy(&sd_run.used);
  }
}

int LLVMFuzzerInitialize(int* count, char*** arguments) {
  unsigned number = 0;
  sd_u64 seed = 0;
  if (scanf("%u %llu %lf %u", &number, &seed, &seconds, &extras) != 4)
    _Exit(2);
  sd_seed_random(seed);
  sd_start(&sd_unit.functions[number]);
  sd_start_keeping();
  read_inputs();
  __sanitizer_set_death_callback(finish); /* a real library function met a fault: keep what there is */
  last_progress = now();
  search_randomly();

  static char seed_flag[32], length_flag[32];
  sprintf(seed_flag, "-seed=%llu", seed % 0x7fffffff + 1);
  sprintf(length_flag, "-max_len=%zu", sizeof(struct input));
  static char* words[] = {nullptr,
                          seed_flag,
                          length_flag,
                          "-verbosity=0",
                          "-len_control=0",
                          "-handle_segv=0",
                          "-handle_bus=0",
                          "-handle_ill=0",
                          "-handle_fpe=0",
                          "-rss_limit_mb=0",
                          "-timeout=0",
                          "-detect_leaks=0",
                          "-reduce_inputs=0",
                          "-malloc_limit_mb=0",
                          nullptr};
  words[0] = (*arguments)[0];
  *count = sizeof words / sizeof *words - 1;
  *arguments = words;
  return 0;
}
