/* The freestanding runtime: just enough of a C library for the harness and for programs under reduction, so that a link
   takes a few milliseconds. The target's file supplies `_start`, `sd_syscall` and the SD_ numbers, or else bare.c does.
 */

typedef __SIZE_TYPE__ size_t;

long sd_syscall(long, long, long, long number);
int main(void);

void exit(int status) {
  for (;;)
    sd_syscall(status, 0, 0, SD_EXIT);
}

void abort(void) { exit(134); }
void sd_start(void) { exit(main()); }
long read(int file, void* to, size_t size) { return sd_syscall(file, (long)(size_t)to, (long)size, SD_READ); }

/* Arm's libgcc calls this on a division by zero. */
int raise(int signal) {
  (void)signal;
  __builtin_trap();
}

/* The volatile pointers keep a compiler from turning these loops into calls to themselves. */
void* memmove(void* to, const void* from, size_t size) {
  volatile char* bytes = to;
  if ((size_t)to - (size_t)from >= size)
    for (size_t at = 0; at < size; at++)
      bytes[at] = ((const char*)from)[at];
  else
    while (size--)
      bytes[size] = ((const char*)from)[size];
  return to;
}

void* memcpy(void* to, const void* from, size_t size) { return memmove(to, from, size); }

void* memset(void* to, int byte, size_t size) {
  volatile char* bytes = to;
  while (size--)
    bytes[size] = (char)byte;
  return to;
}

int memcmp(const void* left, const void* right, size_t size) {
  const volatile unsigned char *a = left, *b = right;
  for (; size > 0; size--, a++, b++)
    if (*a != *b)
      return *a - *b;
  return 0;
}

int bcmp(const void* left, const void* right, size_t size) { return memcmp(left, right, size); }

int ffs(int bits) {
  volatile int position = 0;
  while (bits && !((unsigned)bits >> position++ & 1))
    ;
  return position;
}

/* Clang calls these on Arm. */
#ifdef __ARM_EABI__
#define AEABI(suffix)                                                                                                  \
  void __aeabi_memcpy##suffix(void* to, const void* from, size_t size) { memmove(to, from, size); }                    \
  void __aeabi_memmove##suffix(void* to, const void* from, size_t size) { memmove(to, from, size); }                   \
  void __aeabi_memset##suffix(void* to, size_t size, int byte) { memset(to, byte, size); }                             \
  void __aeabi_memclr##suffix(void* to, size_t size) { memset(to, 0, size); }
AEABI()
AEABI(4)
AEABI(8)
#endif

size_t strlen(const char* text) {
  size_t size = 0;
  while (((const volatile char*)text)[size])
    size++;
  return size;
}

int strcmp(const char* left, const char* right) { return memcmp(left, right, strlen(left) + 1); }

/* Compilers turn loops and other calls into these. They are weak, so that a program may define its own. */
#define INVENTED __attribute__((weak))

INVENTED size_t wcslen(const __WCHAR_TYPE__* text) {
  size_t size = 0;
  while (((const volatile __WCHAR_TYPE__*)text)[size])
    size++;
  return size;
}

INVENTED void* memchr(const void* bytes, int byte, size_t size) {
  for (const volatile unsigned char* next = bytes; size > 0; size--, next++)
    if (*next == (unsigned char)byte)
      return (void*)next;
  return 0;
}

INVENTED void* rawmemchr(const void* bytes, int byte) { return memchr(bytes, byte, (size_t)-1); }
INVENTED void* mempcpy(void* to, const void* from, size_t size) { return (char*)memmove(to, from, size) + size; }
INVENTED char* stpcpy(char* to, const char* from) { return (char*)mempcpy(to, from, strlen(from) + 1) - 1; }
INVENTED char* strcpy(char* to, const char* from) { return memmove(to, from, strlen(from) + 1); }

static char line[128];
static int line_size, printed = -1; /* Valgrind reads no symbols from a binary without initialised data */

static void flush(void) {
  sd_syscall(1, (long)(size_t)line, line_size, SD_WRITE);
  line_size = 0;
}

static void put(int byte) {
  line[line_size++] = (char)byte;
  printed++;
  if (line_size == sizeof line)
    flush();
}

static void put_number(unsigned long long number, unsigned base, const char* digits) {
  if (number >= base)
    put_number(number / base, base, digits);
  put(digits[number % base]);
}

static void put_text(const char* text) {
  while (*text)
    put(*text++);
}

/* As glibc's %a, for any double but a NaN. */
static void put_real(double real) {
  unsigned long long bits = 0;
  memcpy(&bits, &real, sizeof real);
  const int biased = bits >> 52 & 2047, exponent = bits << 1 == 0 ? 0 : biased == 0 ? -1022 : biased - 1023;
  put_text(bits >> 63 ? "-" : "");
  put_text(biased == 2047 ? "inf" : biased == 0 ? "0x0" : "0x1");
  put_text(bits << 12 ? "." : "");
  for (bits <<= 12; bits; bits <<= 4)
    put("0123456789abcdef"[bits >> 60]);
  if (biased == 2047)
    return;
  put_text(exponent < 0 ? "p-" : "p+");
  put_number(exponent < 0 ? -exponent : exponent, 10, "0123456789");
}

/* Knows %d %i %u %x %X with l and ll, %a, %c, %s and %%. The interpreter notes a program that needs more. */
int printf(const char* format, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, format);
  for (printed = 0; *format; format++) {
    int longs = 0;
    if (*format != '%' || *++format == '%') {
      put(*format);
      continue;
    }
    for (; *format == 'l'; format++)
      longs++;
    if (*format == 's') {
      put_text(__builtin_va_arg(list, const char*));
    } else if (*format == 'a') {
      put_real(__builtin_va_arg(list, double));
    } else if (*format == 'c') {
      put(__builtin_va_arg(list, int));
    } else if (*format == 'd' || *format == 'i') {
      const long long number = longs > 1 ? __builtin_va_arg(list, long long)
                               : longs   ? __builtin_va_arg(list, long)
                                         : __builtin_va_arg(list, int);
      if (number < 0)
        put('-');
      put_number(number < 0 ? -(unsigned long long)number : (unsigned long long)number, 10, "0123456789");
    } else {
      put_number(longs > 1 ? __builtin_va_arg(list, unsigned long long)
                 : longs   ? __builtin_va_arg(list, unsigned long)
                           : __builtin_va_arg(list, unsigned),
                 *format == 'u' ? 10 : 16, *format == 'X' ? "0123456789ABCDEF" : "0123456789abcdef");
    }
  }
  __builtin_va_end(list);
  flush();
  return printed;
}

int fflush(void* stream) { return (void)stream, 0; }

int puts(const char* text) { return printf("%s\n", text); }

int putchar(int byte) {
  put(byte);
  flush();
  return (unsigned char)byte;
}
