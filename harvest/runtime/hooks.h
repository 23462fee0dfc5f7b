/* The calls that the rewritten copy makes into the search runtime. A `site` numbers a line of the user's code. */
#pragma once

#include "tables.h"

typedef const volatile void* sd_address;
typedef __SIZE_TYPE__ sd_size;

void sd_step(void);
void sd_at(unsigned site);
/* Counts branch `first` if the condition holds, else the next. */
int sd_branch(unsigned first, int condition);
/* `ranges` has the ends of each case. The default comes after them. */
sd_i64 sd_switch(unsigned first, unsigned cases, const sd_i64* ranges, sd_i64 value);
sd_i64 sd_left(sd_i64 value);
sd_i64 sd_right(sd_i64 value);

void sd_access(sd_address address, unsigned shape, int mode, unsigned site);
void sd_access_bytes(sd_address address, sd_size size, int mode, unsigned site);
void sd_access_string(sd_address address, unsigned site);
sd_i64 sd_index(sd_i64 end, unsigned site, sd_i64 index);
/* The two operands of one operator, in either order. */
void sd_pointer_operand(sd_address address, unsigned number, int side, enum sd_relation relation, unsigned site);
sd_i64 sd_offset_operand(unsigned number, sd_i64 scale, int is_unsigned, unsigned site, sd_i64 offset);
void sd_cast(sd_address address, unsigned pointee);
void sd_to_integer(sd_address address, unsigned site);
void* sd_to_pointer(unsigned site, sd_u64 value);

/* Around each of `count` operands whose order C leaves open. */
void sd_enter(unsigned number, unsigned count);
void sd_leave(void);

/* Does a double's work. Returns whether the call is to be logged. */
int sd_masked(unsigned number, void** arguments, void* result);
void sd_refuse(const char* why, unsigned site);
void sd_undefined(const char* why, const char* file, unsigned line) __attribute__((noreturn));
void sd_null(void) __attribute__((noreturn));

void* sd_lib_memcpy(void* to, const void* from, sd_size size);
void* sd_lib_memmove(void* to, const void* from, sd_size size);
void* sd_lib_memset(void* to, int byte, sd_size size);
int sd_lib_memcmp(const void* left, const void* right, sd_size size);
void* sd_lib_memchr(const void* bytes, int byte, sd_size size);
sd_size sd_lib_strlen(const char* text);
sd_size sd_lib_strnlen(const char* text, sd_size size);
int sd_lib_strcmp(const char* left, const char* right);
int sd_lib_strncmp(const char* left, const char* right, sd_size size);
char* sd_lib_strchr(const char* text, int byte);
char* sd_lib_strcpy(char* to, const char* from);
char* sd_lib_strncpy(char* to, const char* from, sd_size size);
char* sd_lib_strcat(char* to, const char* from);
char* sd_lib_strncat(char* to, const char* from, sd_size size);
int sd_lib_sprintf(char* to, const char* format, ...);
int sd_lib_snprintf(char* to, sd_size size, const char* format, ...);
int sd_lib_vsprintf(char* to, const char* format, __builtin_va_list arguments);
int sd_lib_vsnprintf(char* to, sd_size size, const char* format, __builtin_va_list arguments);
