/* The string functions, written so that each byte that they use becomes a cell, and each comparison a hint. */
#include "run.h"

#include <stdarg.h>
#include <stdio.h>

static unsigned char byte_at(const void* bytes, sd_size at) {
  const unsigned char* address = (const unsigned char*)bytes + at;
  sd_touch(address, 1, sd_byte_shape, sd_reads);
  return *address;
}

static void require_pointer(const void* pointer) {
  if (!pointer)
    sd_null();
}

void* sd_lib_memmove(void* to, const void* from, sd_size size) {
  require_pointer(to);
  require_pointer(from);
  sd_hint(size, 2, -1);
  struct object *target = sd_find(to), *source = sd_find(from);
  if (target && source && shape_of(target->shape)->kind == sd_opaque && source->base == from)
    target->shape = source->shape;
  sd_touch(from, size, sd_void_shape, sd_reads);
  sd_touch(to, size, sd_void_shape, sd_writes);
  return memmove(to, from, size);
}

void* sd_lib_memcpy(void* to, const void* from, sd_size size) {
  sd_lib_memmove(to, from, size);
  if ((size_t)((char*)to - (char*)from) < size || (size_t)((char*)from - (char*)to) < size)
    (sd_run.has_aliases ? sd_drop : sd_fault)("a copy's source and destination overlap");
  return to;
}

void* sd_lib_memset(void* to, int byte, sd_size size) {
  require_pointer(to);
  sd_hint(size, 2, -1);
  sd_touch(to, size, sd_void_shape, sd_writes);
  return memset(to, byte, size);
}

/* Suggests the whole of a constant for the bytes of an input that are compared with it. */
static void hint_text(const void* input, const void* constant, sd_size size, bool stops_at_zero) {
  const struct object* object = sd_find(input);
  if (!object || !is_byte(shape_of(object->shape)) || sd_find(constant) || sd_on_stack(constant) ||
      sd_run.hint_count == max_events)
    return;
  unsigned length = 0;
  for (const char* text = constant; length < size && length < 64 && sd_is_readable(text + length, 1);)
    if (text[length++] == 0 && stops_at_zero)
      break;
  sd_run.hints[sd_run.hint_count++] =
      (struct hint){object->key, (const char*)input - object->base, -1, sd_run.read_count, constant, length};
}

static int compare(const void* left, const void* right, sd_size size, bool stops_at_zero, void* caller) {
  require_pointer(left);
  require_pointer(right);
  for (sd_size at = 0; at < size; ++at) {
    const unsigned char a = byte_at(left, at), b = byte_at(right, at);
    sd_hint(a, b, -1);
    if (a != b) {
      for (int side = 0; sd_run.is_traced && side < 2; ++side)
        hint_text(side ? right : left, side ? left : right, size, stops_at_zero);
      sd_feature(sd_key((size_t)caller, least(at, 32)));
      return a < b ? -any_positive : any_positive;
    }
    if (a == 0 && stops_at_zero)
      break;
  }
  return 0;
}

int sd_lib_memcmp(const void* left, const void* right, sd_size size) {
  sd_touch(left, size, sd_void_shape, sd_reads);
  sd_touch(right, size, sd_void_shape, sd_reads);
  return compare(left, right, size, false, __builtin_return_address(0));
}

int sd_lib_strcmp(const char* left, const char* right) {
  return compare(left, right, -1, true, __builtin_return_address(0));
}

int sd_lib_strncmp(const char* left, const char* right, sd_size size) {
  return compare(left, right, size, true, __builtin_return_address(0));
}

void* sd_lib_memchr(const void* bytes, int byte, sd_size size) {
  require_pointer(bytes);
  for (sd_size at = 0; at < size; ++at) {
    sd_hint(byte_at(bytes, at), (unsigned char)byte, -1);
    if (((const unsigned char*)bytes)[at] == (unsigned char)byte)
      return (char*)bytes + at;
  }
  return nullptr;
}

sd_size sd_lib_strnlen(const char* text, sd_size size) {
  struct object* object = sd_find(text);
  if (object && object->origin == sd_pointee && object->is_exact && !object->is_blank)
    object->is_doubtful = true; /* the parameter after it may not be its length after all */
  const char* end = sd_lib_memchr(text, 0, size);
  return end ? (sd_size)(end - text) : size;
}

sd_size sd_lib_strlen(const char* text) { return sd_lib_strnlen(text, -1); }

void sd_access_string(sd_address address, unsigned site) {
  sd_run.site = site;
  sd_lib_strlen((const char*)address);
}

char* sd_lib_strchr(const char* text, int byte) { return sd_lib_memchr(text, byte, sd_lib_strlen(text) + 1); }
char* sd_lib_strcpy(char* to, const char* from) { return sd_lib_memcpy(to, from, sd_lib_strlen(from) + 1); }

char* sd_lib_strncpy(char* to, const char* from, sd_size size) {
  const sd_size length = sd_lib_strnlen(from, size);
  sd_lib_memset(to + length, 0, size - length);
  return sd_lib_memcpy(to, from, length);
}

char* sd_lib_strncat(char* to, const char* from, sd_size size) {
  const sd_size length = sd_lib_strnlen(from, size);
  char* end = sd_lib_memcpy(to + sd_lib_strlen(to), from, length);
  sd_lib_memset(end + length, 0, 1);
  return to;
}

char* sd_lib_strcat(char* to, const char* from) { return sd_lib_strncat(to, from, -1); }

static void touch_formatted_strings(const char* format, va_list arguments) {
  if (sd_find(format))
    sd_drop("its format string is an input");
  sd_lib_strlen(format);
  for (const char* at = format; (at = strchr(at, '%')) && *++at; ++at) {
    sd_size precision = -1;
    for (; *at && strchr("-+ #0123456789.*hlLjzt", *at); ++at)
      if (*at == '*') {
        const int given = va_arg(arguments, int);
        if (given > 4096 || given < -4096)
          sd_drop("it formats too much text");
        precision = at[-1] == '.' ? (sd_size)given : precision;
      } else if (*at == '.') {
        precision = 0;
      } else if (*at >= '0' && *at <= '9' && precision != (sd_size)-1) {
        precision = precision * 10 + (*at - '0');
      }
    if (*at == 0 || *at == 'n' || *at == 'p' || at[-1] == 'L')
      sd_drop("it formats an address or a long double");
    if (*at == 's')
      sd_lib_strnlen(va_arg(arguments, const char*), precision);
    else if (strchr("aAeEfFgG", *at))
      (void)va_arg(arguments, double);
    else if (*at != '%' && *at != 'm')
      (void)va_arg(arguments, long);
  }
}

int sd_lib_vsnprintf(char* to, sd_size size, const char* format, va_list arguments) {
  static char text[1 << 16];
  va_list copy;
  va_copy(copy, arguments);
  touch_formatted_strings(format, copy);
  va_end(copy);
  const int length = vsnprintf(text, sizeof text, format, arguments);
  if (length < 0 || (size_t)length >= sizeof text)
    sd_drop("it formats too much text");
  if (size > 0) {
    const sd_size kept = (sd_size)length < size ? (sd_size)length : size - 1;
    text[kept] = 0;
    sd_lib_memcpy(to, text, kept + 1);
  }
  return length;
}

int sd_lib_vsprintf(char* to, const char* format, va_list arguments) {
  return sd_lib_vsnprintf(to, -1, format, arguments);
}

int sd_lib_snprintf(char* to, sd_size size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = sd_lib_vsnprintf(to, size, format, arguments);
  va_end(arguments);
  return length;
}

int sd_lib_sprintf(char* to, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = sd_lib_vsprintf(to, format, arguments);
  va_end(arguments);
  return length;
}
