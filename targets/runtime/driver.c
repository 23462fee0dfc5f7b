/* Runs a workload, and prints "ok" or "wrong". Unless SD_PLAIN is set, lines of a name and a number follow: what this
   machine can say of its stack, cycles and instructions. With an argument, it times bursts of that many calls instead.
 */

#if defined SD_HOSTED && !defined SD_PLAIN
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#endif

int printf(const char*, ...);
__UINT32_TYPE__ work(__UINT32_TYPE__ seed);
extern const __UINT32_TYPE__ expected;

static int sd_wrong;
static void sd_work(void) { sd_wrong |= work(1) != expected; }

static int sd_report(void) {
  printf(sd_wrong ? "wrong\n" : "ok\n");
  return sd_wrong;
}

#ifdef SD_PLAIN
int main(void) {
  sd_work();
  return sd_report();
}
#else

/* Paints the stack below the caller's frame, or says how much of that paint is gone. */
__attribute__((noinline)) static unsigned long sd_stack(int paints) {
  char area[SD_STACK];
  volatile char* volatile bytes = area;
  unsigned long clean = 0;
  for (; clean < SD_STACK && (paints ? bytes[clean] = 0x5a : bytes[clean]) == 0x5a; clean++)
    ;
  return SD_STACK - clean;
}

#ifdef SD_HOSTED
static long long sd_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* The first burst warms up. Noise only ever adds time, so the least is the best guess. */
static int sd_time(long calls) {
  long long least = -1;
  for (int burst = 0; burst < 5; burst++) {
    const long long start = sd_nanoseconds();
    for (long call = 0; call < calls; call++)
      sd_work();
    const long long taken = sd_nanoseconds() - start;
    least = burst > 0 && (least < 0 || taken < least) ? taken : least;
  }
  sd_report();
  printf("nanoseconds %lld\n", least);
  return sd_wrong;
}

static long long sd_instructions(void) {
  struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                  .size = sizeof event,
                                  .config = PERF_COUNT_HW_INSTRUCTIONS,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1,
                                  .pinned = 1};
  const int counter = syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
  long long count = 0;
  sd_work();
  return counter >= 0 && read(counter, &count, sizeof count) == sizeof count ? count : 0;
}
#endif

unsigned long sd_cycles(void) __attribute__((weak));

int main(int count, char** arguments) {
  long long instructions = 0;
#ifdef SD_HOSTED
  if (count > 1)
    return sd_time(atol(arguments[1]));
  instructions = sd_instructions();
#endif
  unsigned long cycles = sd_cycles ? sd_cycles() : 0;
  sd_work();
  cycles = sd_cycles ? sd_cycles() - cycles : 0;
  sd_stack(1);
  sd_work();
  const unsigned long stack = sd_stack(0);
  sd_report();
  printf("stack %lu\ncycles %lu\ninstructions %lld\n", stack, cycles, instructions);
  return sd_wrong;
}
#endif
