/* Changes a few slots of a base input. A traced run of the base says which slots fed the comparisons near a branch. */
#include "run.h"

size_t LLVMFuzzerMutate(unsigned char* data, size_t size, size_t max_size);

static struct {
  struct input input;
  unsigned shapes[max_slots];
  struct hint hints[max_events];
  unsigned short reads[max_events];
  unsigned hint_count, read_count, hints_at_focus, reads_at_focus;
} base;

static unsigned below(sd_u64 limit) { return (unsigned)(sd_random() % limit); }

/* A number below `end`, most often just below. */
static unsigned recent(unsigned end) { return end - 1 - below(least(end, 1L << below(5))); }

void sd_choose_base(const struct input* input, unsigned focus) {
  sd_run.is_traced = true;
  sd_run.focus = focus;
  sd_execute(input, usual_steps);
  sd_run.is_traced = false;
  memcpy(&base.input, &sd_run.used, input_bytes(&sd_run.used));
  memcpy(base.shapes, sd_run.slot_shapes, sd_run.used.count * sizeof *base.shapes);
  memcpy(base.hints, sd_run.hints, sd_run.hint_count * sizeof *base.hints);
  memcpy(base.reads, sd_run.reads, sd_run.read_count * sizeof *base.reads);
  base.hint_count = sd_run.hint_count;
  base.read_count = sd_run.read_count;
  /* Of a run that went wrong, the end is what needs mending. */
  const bool at_focus = sd_run.focus_visits > 0 && (sd_run.end == returned || below(3) == 0);
  base.hints_at_focus = at_focus ? sd_run.hints_at_focus : sd_run.hint_count;
  base.reads_at_focus = at_focus ? sd_run.reads_at_focus : sd_run.read_count;
}

static const struct sd_shape* shape_at(unsigned slot) { return shape_of(base.shapes[slot]); }

static unsigned slot_read_before(unsigned reads) {
  return reads > 0 && below(4) > 0 ? base.reads[recent(reads)] : below(base.input.count);
}

/* A slot that holds `value`, looking first among those read last; or -1. */
static int slot_holding(const struct input* input, sd_u64 value, unsigned reads) {
  const unsigned count = (unsigned)base.input.count, near = least(reads, 8), start = below(count);
  for (unsigned tried = below(4) > 0 ? 0 : near; tried < near + least(count, 256); ++tried) {
    const unsigned slot = tried < near ? base.reads[reads - 1 - tried] : (start + tried) % count;
    const struct sd_shape* shape = shape_at(slot);
    if (shape->kind == sd_integer && (input->slots[slot].value ^ value) << (64 - 8 * shape->size) == 0 && below(8) > 0)
      return (int)slot;
  }
  return -1;
}

static void follow_hint(struct input* input) {
  const bool is_near = base.hints_at_focus > 0 && below(3) > 0;
  struct hint hint = base.hints[is_near ? recent(base.hints_at_focus) : below(base.hint_count)];
  for (unsigned at = 0; at < hint.size && input->count < max_slots; ++at)
    input->slots[input->count++] = (struct slot){sd_key(hint.left, hint.right + at), hint.text[at]};
  if (hint.text)
    return;
  if (hint.slot >= 0) {
    input->slots[hint.slot].value = hint.right;
    return;
  }
  if (below(3) == 0)
    hint = (struct hint){hint.right, hint.left, -1, hint.reads};
  const sd_u64 goal = hint.right + (hint.left == hint.right || below(2) ? below(2) * 2ULL - 1 : 0);
  const int exact = below(4) > 0 ? slot_holding(input, hint.left, hint.reads) : -1;
  const unsigned slot = exact >= 0 ? (unsigned)exact : slot_read_before(hint.reads);
  sd_u64* value = &input->slots[slot].value;
  if (shape_at(slot)->kind != sd_integer)
    return;
  switch (exact >= 0 ? 0 : below(6)) {
  case 0: *value = goal; break;
  case 1:
  case 2: *value += goal - hint.left; break;
  case 3: *value -= goal - hint.left; break;
  case 4: *value ^= (goal ^ hint.left) << (below(2) ? 0 : below(8 * shape_at(slot)->size)); break;
  default: /* The operand may be put together from bytes, in either order. */
    for (unsigned count = 2 << below(2), is_big = below(2), at = 0; at < count && at <= slot; ++at)
      if (is_byte(shape_at(slot - at)))
        input->slots[slot - at].value = goal >> 8 * (is_big ? at : count - 1 - at) & 255;
  }
}

/* Hands libFuzzer's own mutator a run of byte slots as one string, or else one value. */
static void mutate_bytes(struct input* input, unsigned slot) {
  unsigned char bytes[32];
  unsigned count = 0;
  for (; count < sizeof bytes && slot + count < base.input.count && is_byte(shape_at(slot + count)); ++count)
    bytes[count] = (unsigned char)input->slots[slot + count].value;
  if (count == 0)
    LLVMFuzzerMutate((unsigned char*)&input->slots[slot].value, shape_at(slot)->size, shape_at(slot)->size);
  else
    for (size_t at = LLVMFuzzerMutate(bytes, count, count); at-- > 0;)
      input->slots[slot + at].value = bytes[at];
}

static void change_slot(struct input* input) {
  const unsigned slot = slot_read_before(base.reads_at_focus), way = below(12);
  const struct sd_shape* shape = shape_at(slot);
  sd_u64* value = &input->slots[slot].value;
  if (is_address(shape))
    *value = way < 4 ? *value == null_choice : way < 7 ? new_choice : first_alias + below(16);
  else if (way == 0)
    *value = input->slots[slot_read_before(base.reads_at_focus)].value;
  else if (way < 5 || shape->kind == sd_real)
    *value = sd_any_value(shape, sd_random(), 2);
  else if (way == 5)
    *value = *value == 0;
  else if (way == 6)
    *value += below(9) - 4ULL;
  else if (way < 9)
    *value ^= 1ULL << below(way == 7 ? 8 : 8 * shape->size);
  else if (way == 9)
    mutate_bytes(input, slot);
  else if (way == 10)
    *value = below(2) ? -1ULL : *value / 2;
  else /* as for a run of equal elements */
    for (unsigned at = slot, end = least(slot + (2 << below(8)), base.input.count); at < end; ++at)
      if (base.shapes[at] == base.shapes[slot])
        input->slots[at].value = *value;
}

void sd_mutate(struct input* mutant, const struct input* other) {
  memcpy(mutant, &base.input, input_bytes(&base.input));
  mutant->seed = sd_random();
  if (mutant->count == 0)
    return;
  for (unsigned changes = below(2) ? 1 : 1 + below(4); changes > 0; --changes)
    (base.hint_count > 0 && below(2) ? follow_hint : change_slot)(mutant);
  const unsigned way = below(16);
  if (way == 0)
    mutant->count = below(mutant->count);
  /* A later slot hides an earlier one of the same key. So the other input fills the gaps, or overrides a part. */
  if (other && other->count > 0 && way >= 12 && mutant->count + other->count <= max_slots) {
    const unsigned first = way == 12 ? below(other->count) : 0;
    const size_t count = other->count - first;
    struct slot* place = way == 12 ? mutant->slots + mutant->count : mutant->slots;
    if (way != 12)
      memmove(mutant->slots + count, mutant->slots, mutant->count * sizeof *place);
    memcpy(place, other->slots + first, count * sizeof *place);
    mutant->count += count;
  }
}
