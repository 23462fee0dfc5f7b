/* Starts and ends a run, and follows its branches and its order of evaluation. */
#include "run.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

enum { max_open = 4096, max_stack_bytes = 1 << 20, max_length = 8192 };

struct run sd_run;
static jmp_buf run_end;
static const char* stack_top;
static bool is_running;
static sd_i64 left_operand;

/* An expression whose operands may be evaluated in any order. Those that are done ran from `start` to `operand`. */
static struct unordered {
  unsigned number, left, start, operand;
  bool is_inside;
} open[max_open];
static unsigned open_count, clock;

static struct cell* just_read; /* a shared object, if no branch has come since */
static bool just_changed;

[[noreturn]] static void finish(enum end end, const char* why) {
  sd_run.end = end;
  sd_run.why = why;
  _longjmp(run_end, 1);
}
void sd_fault(const char* why) { finish(faulted, why); }
void sd_drop(const char* why) { finish(dropped, why); }

void sd_at(unsigned site) { sd_run.site = site; }

void sd_refuse(const char* why, unsigned site) {
  sd_run.site = site;
  sd_drop(why);
}

void sd_undefined(const char* why, const char* file, unsigned line) {
  sd_run.file = file;
  sd_run.line = line;
  sd_fault(why);
}

void sd_null(void) {
  if (sd_run.given_nulls > 0 || sd_run.has_aliases)
    sd_drop("a null pointer that it was given is used");
  sd_fault("a null pointer is used");
}

static void on_signal(int number, siginfo_t* info, void* context) {
  (void)context;
  if (!is_running)
    _Exit(128 + number);
  if (number == SIGSEGV && (size_t)info->si_addr < sd_page_bytes)
    sd_null();
  if (number == SIGILL || number == SIGTRAP)
    sd_drop("it traps");
  sd_fault("it crashes");
}

bool sd_on_stack(sd_address address) { return (size_t)(stack_top - (const char*)address) < 8 * max_stack_bytes; }

void sd_step(void) {
  sd_run.is_out_of_steps = ++sd_run.steps > sd_run.max_steps;
  if (sd_run.is_out_of_steps || stack_top - (const char*)__builtin_frame_address(0) > max_stack_bytes)
    sd_drop("it runs too long; if it waits for something, mark that with --shared");
}

void sd_hint(sd_u64 left, sd_u64 right, int slot) {
  if (sd_run.is_traced && sd_run.hint_count < max_events)
    sd_run.hints[sd_run.hint_count++] = (struct hint){left, right, slot, sd_run.read_count};
}

static void take(unsigned branch, unsigned first, unsigned count) {
  sd_step();
  just_read = nullptr;
  if (sd_run.hits[branch] == 0)
    sd_run.branches[sd_run.branch_count++] = branch;
  sd_run.hits[branch] += sd_run.hits[branch] < 255;
  if (sd_run.is_traced && sd_run.focus - first < count && sd_random() % ++sd_run.focus_visits == 0) {
    sd_run.hints_at_focus = sd_run.hint_count;
    sd_run.reads_at_focus = sd_run.read_count;
  }
}

int sd_branch(unsigned first, int condition) {
  take(first + !condition, first, 2);
  return condition;
}

sd_i64 sd_switch(unsigned first, unsigned cases, const sd_i64* ranges, sd_i64 value) {
  unsigned chosen = 0;
  while (chosen < cases && (value < ranges[2 * chosen] || value > ranges[2 * chosen + 1]))
    ++chosen;
  if (sd_run.is_traced && cases > 0)
    sd_hint(value, ranges[2 * (sd_run.focus - first < cases ? sd_run.focus - first : sd_random() % cases)], -1);
  take(first + chosen, first, cases + 1);
  return value;
}

sd_i64 sd_left(sd_i64 value) { return left_operand = value; }

sd_i64 sd_right(sd_i64 value) {
  sd_hint(left_operand, value, -1);
  return value;
}

void sd_enter(unsigned number, unsigned count) {
  ++clock;
  if (open_count == 0 || open[open_count - 1].is_inside || open[open_count - 1].number != number) {
    if (open_count == max_open)
      sd_drop("its calls nest too deeply");
    open[open_count++] = (struct unordered){number, count, clock, clock, false};
  }
  open[open_count - 1].operand = clock;
  open[open_count - 1].is_inside = true;
}

void sd_leave(void) {
  open[open_count - 1].is_inside = false;
  open_count -= --open[open_count - 1].left == 0;
}

static bool in_other_operand(unsigned time) {
  for (unsigned at = 0; at < open_count && open[at].start <= time; ++at)
    if (time < open[at].operand)
      return true;
  return false;
}

void sd_sequence(struct cell* cell, int mode) {
  if (open_count == 0)
    return;
  const bool was_read = in_other_operand(cell->read_at);
  if (in_other_operand(cell->written_at) || (was_read && mode & sd_writes))
    sd_drop("it depends on an order of evaluation that C leaves open");
  if (mode & sd_writes)
    cell->written_at = clock;
  else if (!was_read)
    cell->read_at = clock;
}

static bool is_shared(const struct cell* cell) {
  for (const struct sd_span* span = sd_unit.shared; span->address; ++span)
    if ((size_t)(cell->object->base + cell->offset - (char*)span->address) < (size_t)span->size)
      return !cell->bit_field && !is_address(shape_of(cell->shape)) && shape_of(cell->shape)->kind != sd_real;
  return false;
}

/* A test counts the reads of a shared volatile object, to change it between them. A compiler may merge a read with the
 * write that follows it into one instruction, so from such a pair on, the count is not certain and nothing changes. */
void sd_note_shared(struct cell* cell, int mode) {
  if (!is_shared(cell))
    return;
  if (mode & sd_writes) {
    if (just_read == cell && just_changed)
      sd_drop("a shared object changes while it is updated");
    cell->is_frozen |= just_read == cell || mode & sd_reads;
    return;
  }
  sd_sequence(cell, sd_writes);
  just_read = cell;
  just_changed = false;
  if ((++cell->reads == 1 && !cell->is_written) || cell->is_frozen || sd_run.locks > 0)
    return;
  const sd_u64 old = sd_load(cell);
  struct slot* slot = sd_take_slot(sd_key(cell->key, cell->reads), cell->shape, &old);
  slot->value = sd_fit(shape_of(cell->shape), 0, slot->value);
  cell->slot = cell->slot < 0 ? -1 : (int)(slot - sd_run.used.slots);
  if (slot->value == old)
    return;
  if (sd_run.change_count == max_changes)
    sd_drop("it reads a shared object too often");
  sd_run.changes[sd_run.change_count++] = (struct change){cell, cell->reads, slot->value};
  sd_store(cell, slot->value);
  just_changed = true;
}

static struct object* draw_parameter(unsigned number) {
  const struct sd_parameter* parameter = &sd_run.function->parameters[number];
  return sd_new_value(sd_parameter_value, parameter->shape, sd_parameter_key(number), parameter->name, parameter,
                      parameter->role == sd_length ? max_length + 1 : 0);
}

static void call(void) {
  const struct sd_function* function = sd_run.function;
  void* arguments[function->count + 1];
  for (unsigned number = 0; number < function->count; ++number) {
    arguments[number] = draw_parameter(number)->base;
    if (function->parameters[number].role != sd_length)
      continue;
    struct object* buffer = sd_find(*(void**)arguments[number - 1]);
    const sd_i64 length = sd_run.cells[sd_run.cell_count - 1].initial;
    if (buffer && length >= 0) {
      const long size = shape_of(buffer->shape)->size;
      buffer->max = buffer->high = length * (size > 0 ? size : 1);
      buffer->is_exact = true;
    }
  }
  struct object* result = sd_new_object(sd_result_value, function->result, 0, "result");
  function->call(arguments, result->base);
  sd_touch(result->base, shape_of(function->result)->size, sd_void_shape, sd_writes);
}

void sd_execute(const struct input* input, long max_steps) {
  sd_reset_memory();
  sd_reset_doubles();
  sd_reset_pointers();
  sd_use_input(input);
  while (sd_run.branch_count > 0)
    sd_run.hits[sd_run.branches[--sd_run.branch_count]] = 0;
  sd_run.end = returned;
  sd_run.why = sd_run.file = nullptr;
  sd_run.steps = sd_run.site = sd_run.line = sd_run.given_nulls = sd_run.change_count = 0;
  sd_run.hint_count = sd_run.read_count = sd_run.focus_visits = 0;
  sd_run.is_out_of_steps = sd_run.has_aliases = false;
  sd_run.max_steps = max_steps;
  open_count = clock = 0;
  just_read = nullptr;
  stack_top = __builtin_frame_address(0);
  is_running = true;
  if (_setjmp(run_end) == 0)
    call();
  is_running = false;
}

void sd_start(const struct sd_function* function) {
  sd_run.function = function;
  sd_run.hits = calloc(sd_unit.branch_count + 1, 1);
  sd_run.branches = calloc(sd_unit.branch_count + 1, sizeof *sd_run.branches);
  sd_start_memory();
  const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
  static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  for (size_t at = 0; at < sizeof fatal / sizeof *fatal; ++at)
    sigaction(fatal[at], &action, nullptr);
}
