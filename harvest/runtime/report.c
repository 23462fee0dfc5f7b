/* Prints a run as one line of JSON, which harvest/trial.cpp reads. */
#include "run.h"

#include <stdio.h>

enum { max_text = 200 };

static void print_text(const char* key, const char* text, size_t size) {
  printf(",\"%s\":[", key);
  for (size_t at = 0; at < size; ++at)
    printf(at == 0 ? "%d" : ",%d", (unsigned char)text[at]);
  printf("]");
}

static long number_of(const struct object* object) { return object ? object - sd_run.objects : -1; }

static void print_pointer(const struct sd_shape* shape, char* pointer) {
  struct object* object = sd_find(pointer);
  long size = 0;
  if (object && pointer - object->base >= object->min && pointer - object->base <= object->max) {
    sd_reach(object, pointer - object->base, pointer - object->base);
    printf(",\"object\":%ld,\"offset\":%ld", number_of(object), pointer - object->base);
  } else if (!object && !sd_on_stack(pointer) && is_byte(shape_of(shape->element))) {
    while (size < max_text && sd_is_readable(pointer + size, 1) && pointer[size])
      ++size;
    if (size < max_text && sd_is_readable(pointer + size, 1))
      print_text("text", pointer, size);
  }
}

static void print_value(const char* key, unsigned number, sd_u64 value) {
  const struct sd_shape* shape = shape_of(number);
  printf(",\"%s\":{\"bits\":%llu", key, is_address(shape) ? value != 0 : value);
  if (shape->kind == sd_pointer && value != 0)
    print_pointer(shape, (char*)value);
  for (long at = 0; shape->kind == sd_function_pointer && at < shape->count; ++at)
    if ((sd_u64)shape->functions[at] == value)
      printf(",\"function\":%ld", at);
  if (shape->kind == sd_integer && (value == any_positive || value == -(sd_u64)any_positive))
    printf(",\"only_sign\":true");
  printf("}");
}

static const struct cell* sought;

static void print_path(struct walk* walk, const struct leaf* leaf) {
  if (sought && leaf->offset == sought->offset && leaf->bit_field == sought->bit_field) {
    printf(",\"path\":\"%s\"", walk->path);
    sought = nullptr;
  }
}

/* Clang fills locals with this, so it is what a copy of an uninitialised member holds. */
static bool is_filler(const struct cell* cell) {
  for (unsigned at = 0; at < cell->size; ++at)
    if (cell->object->base[cell->offset + at] != (char)0xaa)
      return false;
  return cell->is_copied && cell->size > 1;
}

static void print_cell(const struct cell* cell) {
  struct object* object = cell->object;
  printf("{\"object\":%ld,\"offset\":%ld,\"shape\":%u,\"key\":%llu,\"is_bit_field\":%s", number_of(object),
         cell->offset, cell->shape, cell->key, cell->bit_field ? "true" : "false");
  char path[1024];
  sought = cell;
  sd_walk(&(struct walk){cell->offset, cell->offset + cell->size, cell->bit_field ? sd_void_shape : cell->shape,
                         print_path, object, 0, path});
  if (cell->slot >= 0)
    print_value("before", cell->shape, cell->initial);
  const bool is_errno = object->origin == sd_root_object && !sd_unit.roots[number_of(object)].address;
  const bool is_written = (cell->bit_field ? &sd_run.cells[object->cell_at[cell->offset]] : cell)->is_written;
  if (sd_run.end == returned && is_written && !cell->is_replaced && !object->is_freed && !is_errno && !is_filler(cell))
    print_value("after", cell->shape, sd_load(cell));
  printf("}");
}

static void next_item(bool is_first) { printf(is_first ? "" : ","); }

static void print_memory(void) {
  printf(",\"cells\":[");
  for (unsigned at = 1; at < sd_run.cell_count; ++at) {
    next_item(at == 1);
    print_cell(&sd_run.cells[at]);
  }
  printf("],\"objects\":[");
  for (unsigned at = sd_unit.root_count; at < sd_run.object_count; ++at) {
    const struct object* object = &sd_run.objects[at];
    next_item(at == sd_unit.root_count);
    printf("{\"name\":\"%s\",\"shape\":%u,\"origin\":%d,\"low\":%ld,\"high\":%ld}", object->name, object->shape,
           object->origin, object->low, most(object->high + object->is_string, object->least_high));
  }
  printf("]");
}

static void print_events(void) {
  printf(",\"effects\":[");
  for (const struct effect* effect = sd_run.effects; effect < sd_run.effects + sd_run.effect_count; ++effect) {
    next_item(effect == sd_run.effects);
    printf("{\"call\":%u,\"name\":\"%s\",\"to\":%d,\"source\":%ld,\"target\":%ld,\"size\":%ld}", effect->call,
           effect->name, effect->to, number_of(effect->source), number_of(effect->target), effect->size);
  }
  printf("],\"changes\":[");
  for (const struct change* change = sd_run.changes; change < sd_run.changes + sd_run.change_count; ++change) {
    next_item(change == sd_run.changes);
    printf("{\"cell\":%ld,\"read\":%u,\"bits\":%llu}", change->cell - sd_run.cells - 1, change->read, change->value);
  }
  printf("],\"branches\":[");
  for (unsigned at = 0; at < sd_run.branch_count; ++at)
    printf(at == 0 ? "%u" : ",%u", sd_run.branches[at]);
  printf("]");
  print_text("calls", sd_unit.log, *sd_unit.logged);
}

void sd_report(const struct input* input, const char* purpose) {
  *sd_unit.logged = 0;
  sd_run.is_reported = true;
  sd_execute(input, most_steps);
  sd_run.is_reported = false;
  printf("{\"purpose\":\"%s\",\"end\":%d,\"why\":\"%s\",\"site\":%u,\"line\":%u,\"wrote_static\":%s", purpose,
         sd_run.end, sd_run.why ? sd_run.why : "", sd_run.site, sd_run.line, sd_run.wrote_static ? "true" : "false");
  print_text("file", sd_run.file, sd_run.file ? strlen(sd_run.file) : 0);
  printf(",\"input\":\"%llx %llx", sd_run.used.seed, sd_run.used.count);
  for (const struct slot* slot = sd_run.used.slots; slot < sd_run.used.slots + sd_run.used.count; ++slot)
    printf(" %llx %llx", slot->key, slot->value);
  printf("\"");
  print_memory();
  print_events();
  printf("}\n");
}

void sd_report_dropped(const char* why, unsigned site, unsigned long count) {
  printf("{\"purpose\":\"dropped\",\"why\":\"%s\",\"site\":%u,\"count\":%lu}\n", why, site, count);
}
