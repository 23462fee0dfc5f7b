/* What the search keeps: the cheapest input for each branch and each fault, and a pool of unlike inputs. */
#include "run.h"

#include <stdlib.h>

enum { max_endings = 200, max_faults = 8, pool_size = 1024, max_extra_cost = 600, max_ranges = 8192, small_cost = 40 };

struct kept {
  struct input* input;
  long cost;
};

static struct target {
  struct kept valid, invalid; /* the second takes the branch, and then goes wrong */
  bool is_reported;
}* targets;
static unsigned target_count, covered;
static unsigned char* seen; /* by branch: 1 if by any run, 2 if by one that returned */

static struct ending {
  const char* why;
  unsigned site, line;
  enum end end;
  unsigned long count;
  struct kept kept;
} endings[max_endings];
static unsigned ending_count;

static struct kept cheapest, pool[pool_size];
static unsigned long pooled;

void sd_start_keeping(void) {
  target_count = sd_run.function->end_branch - sd_run.function->first_branch;
  targets = calloc(target_count + 1, sizeof *targets);
  seen = calloc(sd_unit.branch_count + 1, 1);
}

struct input* sd_copy(const struct input* input) {
  return memcpy(malloc(input_bytes(input)), input, input_bytes(input));
}

/* Roughly the length of the test. */
static long cost_of_run(void) {
  long cost = sd_run.cell_count + 2 * sd_run.calls + sd_run.steps / 200 + (sd_run.wrote_static ? 100 : 0);
  cost += sd_run.change_count > 0 ? 20 + 2 * sd_run.change_count : 0; /* few targets can run such a case */
  for (unsigned number = sd_unit.root_count; number < sd_run.object_count; ++number)
    cost += 1 + (sd_run.objects[number].high - sd_run.objects[number].low) / 1024;
  return cost;
}

static void replace(struct kept* kept, long cost) {
  free(kept->input);
  *kept = (struct kept){sd_copy(&sd_run.used), cost};
}

static void offer(struct kept* kept, long cost) {
  if (!kept->input || cost < kept->cost)
    replace(kept, cost);
}

static void note_ending(long cost) {
  const unsigned site = sd_run.file ? 0 : sd_run.site;
  struct ending* ending = endings;
  while (ending < endings + ending_count &&
         (ending->why != sd_run.why || ending->site != site || ending->line != sd_run.line))
    ++ending;
  if (ending == endings + max_endings)
    return;
  if (ending == endings + ending_count)
    endings[ending_count++] = (struct ending){sd_run.why, site, sd_run.line, sd_run.end};
  ++ending->count;
  if (sd_run.end == faulted)
    offer(&ending->kept, cost);
}

/* A number for the slot and the range that its value is in. Small values, which may be counts of shifts or of bytes,
 * are told apart finely, and large ones by their sign, their length and whether they lie at a boundary. */
static unsigned range_of(struct slot slot) {
  const bool is_negative = (sd_i64)slot.value < 0;
  const sd_u64 size = is_negative ? ~slot.value : slot.value;
  const unsigned bits = size == 0 ? 0 : 64 - __builtin_clzll(size);
  const unsigned boundary = (size & (size - 1)) == 0 ? 1 : (size & (size + 1)) == 0 ? 2 : 0;
  const unsigned range = size < 64 ? 3 * bits + (size < 8 ? 0 : boundary) : 32 + 2 * ((bits + 7) / 8) + (boundary > 0);
  return sd_key(slot.key, 2 * range + is_negative) % max_ranges;
}

/* Whether the run had a value in a range that few pooled inputs have. */
static bool is_unusual(void) {
  static unsigned char pooled_in[max_ranges];
  bool is_rare = false;
  for (long at = 0; at < least(sd_run.used.count, compared_slots); ++at) {
    unsigned char* count = &pooled_in[range_of(sd_run.used.slots[at])];
    is_rare |= *count < 8;
    *count += *count < 8;
  }
  return is_rare;
}

bool sd_consider(void) {
  const bool is_valid = sd_run.end == returned;
  const long cost = cost_of_run();
  bool is_new = false;
  for (unsigned at = 0; at < sd_run.branch_count; ++at) {
    const unsigned branch = sd_run.branches[at], own = branch - sd_run.function->first_branch;
    if (seen[branch] < 1 + is_valid) {
      seen[branch] = 1 + is_valid;
      is_new = true;
      covered += is_valid && own < target_count;
    }
    if (own < target_count && is_valid)
      offer(&targets[own].valid, cost);
    else if (own < target_count && !targets[own].valid.input && (!targets[own].invalid.input || sd_random() % 8 == 0))
      replace(&targets[own].invalid, cost);
  }
  if (!is_valid) {
    note_ending(cost);
    return is_new;
  }
  offer(&cheapest, cost);
  if (cost <= max_extra_cost / 2 && (is_unusual() || pooled < pool_size / 4))
    replace(&pool[pooled++ % pool_size], cost);
  return is_new;
}

bool sd_is_covered(void) { return cheapest.input && covered == target_count; }

const struct input* sd_any_kept(void) {
  return target_count > 0 ? targets[sd_random() % target_count].valid.input : nullptr;
}

const struct input* sd_frontier(unsigned* focus) {
  for (unsigned tried = 0; tried < 4 * target_count; ++tried) {
    const unsigned own = sd_random() % target_count;
    if (targets[own].valid.input)
      continue;
    *focus = sd_run.function->first_branch + own;
    if (targets[own].invalid.input && sd_random() % 4 > 0)
      return targets[own].invalid.input;
    /* The outcomes of one condition are numbered side by side. */
    const unsigned other = own + (sd_random() % 2 ? 1 : -1) * (sd_random() % 4 > 0 ? 1 : 1 + sd_random() % 8);
    if (other < target_count && (targets[other].valid.input || targets[other].invalid.input))
      return targets[other].valid.input ? targets[other].valid.input : targets[other].invalid.input;
  }
  return nullptr;
}

static unsigned count_unreported(bool marks) {
  unsigned count = 0;
  for (unsigned at = 0; sd_run.end == returned && at < sd_run.branch_count; ++at) {
    const unsigned own = sd_run.branches[at] - sd_run.function->first_branch;
    if (own < target_count && !targets[own].is_reported) {
      ++count;
      targets[own].is_reported = marks;
    }
  }
  return count;
}

/* Sets slots to zero, which a test need not write down, while the input still adds as many branches. */
static void simplify(const struct input* input, unsigned gain, struct input* best) {
  static struct input draft;
  sd_execute(input, most_steps);
  memcpy(best, &sd_run.used, input_bytes(&sd_run.used));
  long cost = cost_of_run(), steps = 0;
  for (sd_u64 chunk = best->count / 2; cost > small_cost && chunk > 0; chunk /= 2)
    for (sd_u64 start = 0; start < best->count && steps < 30 * usual_steps; start += chunk) {
      memcpy(&draft, best, input_bytes(best));
      bool differs = false;
      for (sd_u64 at = start; at < start + chunk && at < draft.count; ++at) {
        differs |= draft.slots[at].value != 0;
        draft.slots[at].value = 0;
      }
      if (!differs)
        continue;
      sd_execute(&draft, usual_steps);
      steps += sd_run.steps + 100;
      if (count_unreported(false) >= gain && cost_of_run() <= cost) {
        memcpy(best, &sd_run.used, input_bytes(&sd_run.used));
        cost = cost_of_run();
      }
    }
}

/* Greedily: next comes the input that adds the most branches. A gain can only shrink, so few need to be run again. */
static void report_cover(void) {
  static struct input simple;
  unsigned* gains = malloc((target_count + 1) * sizeof *gains);
  for (unsigned own = 0; own < target_count; ++own)
    gains[own] = targets[own].valid.input ? target_count + 1 : 0;
  while (target_count > 0) {
    unsigned best = 0;
    for (unsigned own = 0; own < target_count; ++own)
      best = gains[own] > gains[best] ? own : best;
    if (gains[best] == 0)
      break;
    sd_execute(targets[best].valid.input, most_steps);
    const unsigned gain = count_unreported(false);
    if (gain == gains[best]) {
      simplify(targets[best].valid.input, gain, &simple);
      sd_report(&simple, "cover");
      count_unreported(true);
    }
    gains[best] = gain == gains[best] ? 0 : gain;
  }
  free(gains);
}

/* Coverage says little about arithmetic, so further inputs are kept, to spread each slot evenly over its ranges. */
static void report_extras(unsigned extras) {
  static unsigned uses[max_ranges];
  for (long budget = max_extra_cost; extras > 0; --extras) {
    struct kept* best = nullptr;
    double best_score = 0;
    for (struct kept* kept = pool; kept < pool + least(pooled, pool_size); ++kept) {
      double score = 0;
      for (long at = 0; kept->input && kept->cost <= budget && at < least(kept->input->count, compared_slots); ++at) {
        const struct slot slot = kept->input->slots[at];
        /* Zeros hide most mistakes, and a mix of bits shows them. */
        const long edges = least(__builtin_popcountll(slot.value ^ slot.value << 1), 10);
        score += (1.0 + edges) / (1 + uses[range_of(slot)]);
      }
      if (score > best_score) {
        best = kept;
        best_score = score;
      }
    }
    if (!best)
      return;
    budget -= best->cost;
    sd_report(best->input, "extra");
    for (long at = 0; at < least(best->input->count, compared_slots); ++at)
      ++uses[range_of(best->input->slots[at])];
    best->input = nullptr;
  }
}

void sd_report_kept(unsigned extras) {
  report_cover();
  if (cheapest.input && covered == 0)
    sd_report(cheapest.input, "cover");
  report_extras(extras);
  for (unsigned at = 0, faults = 0; at < ending_count; ++at)
    if (endings[at].end == dropped)
      sd_report_dropped(endings[at].why, endings[at].site, endings[at].count);
    else if (++faults <= max_faults)
      sd_report(endings[at].kept.input, "fault");
}
