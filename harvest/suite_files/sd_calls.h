/* Written by shakedown harvest. The log of the calls that the code under test makes to doubles. */
#ifndef SD_VSNPRINTF
#define SD_VSNPRINTF __builtin_vsnprintf
#endif

static char sd_log[16384];
static unsigned sd_logged, sd_calls;

static void sd_log_char(int c) {
  if (sd_logged < sizeof sd_log - 1)
    sd_log[sd_logged++] = (char)c;
}

static void sd_log_word(const char* word) {
  while (*word)
    sd_log_char(*word++);
}

static void sd_log_call(const char* name) {
  ++sd_calls;
  sd_log_word(name);
  sd_log_char('(');
}

static void sd_log_unsigned(unsigned long long value) {
  if (value >= 10)
    sd_log_unsigned(value / 10);
  sd_log_char('0' + (int)(value % 10));
}

static void sd_log_signed(long long value) {
  if (value < 0)
    sd_log_char('-');
  sd_log_unsigned(value < 0 ? 0 - (unsigned long long)value : (unsigned long long)value);
}

static void sd_log_real(double value) {
  if (value > -1e12 && value < 1e12) {
    sd_log_signed((long long)(value * 1024));
    sd_log_word("/1024");
  } else {
    sd_log_char('_');
  }
}

static void sd_log_pointer(int is_set) { sd_log_word(is_set ? "_" : "NULL"); }

/* The first 48 bytes. */
static void sd_log_bytes(const volatile void* start, unsigned long long size) {
  const unsigned char* bytes = (const unsigned char*)start;
  unsigned at;
  sd_log_word(bytes ? "'" : "NULL");
  for (at = 0; bytes && at < size && at < 48; ++at)
    if (bytes[at] >= ' ' && bytes[at] <= '~' && bytes[at] != '%') {
      sd_log_char(bytes[at]);
    } else {
      sd_log_char('%');
      sd_log_char("0123456789abcdef"[bytes[at] >> 4]);
      sd_log_char("0123456789abcdef"[bytes[at] & 15]);
    }
  sd_log_word(bytes ? "'" : "");
}

/* The name of a source file is left out, as __FILE__ depends on where the test is built. */
static void sd_log_string(const volatile char* text) {
  unsigned size = 0;
  while (text && text[size])
    ++size;
  if (size > 2 && text[size - 2] == '.' && (text[size - 1] == 'c' || text[size - 1] == 'h'))
    sd_log_char('_');
  else
    sd_log_bytes(text, size);
}

#define SD_LOG_FORMATTED(format)                                                                                       \
  do {                                                                                                                 \
    char sd_text[49];                                                                                                  \
    __builtin_va_list sd_rest;                                                                                         \
    __builtin_va_start(sd_rest, format);                                                                               \
    SD_VSNPRINTF(sd_text, sizeof sd_text, format, sd_rest);                                                            \
    __builtin_va_end(sd_rest);                                                                                         \
    sd_log_string(sd_text);                                                                                            \
  } while (0)
