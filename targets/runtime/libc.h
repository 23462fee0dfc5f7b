/* Stands in for each standard header that a target with no C library lacks: what the freestanding runtime has. */
#ifndef SD_LIBC
#define SD_LIBC
#include <stddef.h>

int printf(const char*, ...), puts(const char*), putchar(int), fflush(void*);
void exit(int), abort(void);
void *memcpy(void*, const void*, size_t), *memmove(void*, const void*, size_t), *memset(void*, int, size_t);
int memcmp(const void*, const void*, size_t), strcmp(const char*, const char*);
size_t strlen(const char*);
#define assert(holds) ((holds) ? (void)0 : abort())

#define SD_WIDTH(bits)                                                                                                 \
  typedef __INT##bits##_TYPE__ int##bits##_t;                                                                          \
  typedef __UINT##bits##_TYPE__ uint##bits##_t;
SD_WIDTH(8) SD_WIDTH(16) SD_WIDTH(32) SD_WIDTH(64) typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
#define INT8_MIN (-__INT8_MAX__ - 1)
#define INT8_MAX __INT8_MAX__
#define UINT8_MAX __UINT8_MAX__
#define INT16_MIN (-__INT16_MAX__ - 1)
#define INT16_MAX __INT16_MAX__
#define UINT16_MAX __UINT16_MAX__
#define INT32_MIN (-__INT32_MAX__ - 1)
#define INT32_MAX __INT32_MAX__
#define UINT32_MAX __UINT32_MAX__
#define INT64_MIN (-__INT64_MAX__ - 1)
#define INT64_MAX __INT64_MAX__
#define UINT64_MAX __UINT64_MAX__
#endif
