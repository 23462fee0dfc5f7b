/* Written by shakedown harvest. Stands in for hardware, for code that is not changed in any way.
 *
 * Registers are ordinary memory, mapped at their addresses. To change a shared volatile object between two reads, its
 * page is protected; each access then faults, is counted, and is let through for one instruction. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

static void skip(const char* why) {
  puts(why);
  exit(77);
}

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>

void* sd_map_registers(unsigned long address, unsigned long size) {
  static unsigned long mapped[1024];
  static unsigned count;
  const unsigned long page = (unsigned long)sysconf(_SC_PAGESIZE);
  unsigned long start;
  for (start = address / page * page; start < address + size; start += page) {
    unsigned at = 0;
    while (at < count && mapped[at] != start)
      ++at;
    if (at < count)
      continue;
    if (count == 1024 ||
        mmap((void*)start, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != (void*)start)
      skip("memory cannot be mapped at the registers' address");
    mapped[count++] = start;
  }
  return (void*)address;
}
#else
void* sd_map_registers(unsigned long address, unsigned long size) {
  skip("tests with registers need Linux");
  return 0;
}
#endif

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

#if defined __linux__ && defined __x86_64__ && !defined __SANITIZE_ADDRESS__
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>

enum { page_bytes = 4096, trap_flag = 0x100, write_fault = 2 };

/* It has whole pages to itself, so it is never protected. */
static struct {
  struct change {
    char* object;
    unsigned size, read, reads;
    unsigned long long value;
  } changes[64];
  unsigned count;
} __attribute__((aligned(page_bytes))) plan;

/* The C library's own data may lie on a protected page, so this does without it. */
static void protect(char* address, long access) {
  long result = SYS_mprotect;
  __asm__ volatile("syscall"
                   : "+a"(result)
                   : "D"((unsigned long)address & -(unsigned long)page_bytes), "S"((long)page_bytes), "d"(access)
                   : "rcx", "r11", "memory");
}

static void protect_all(long access) {
  unsigned at;
  for (at = 0; at < plan.count; ++at)
    protect(plan.changes[at].object, access);
}

static void on_fault(int number, siginfo_t* info, void* context) {
  greg_t* registers = ((ucontext_t*)context)->uc_mcontext.gregs;
  struct change* change;
  unsigned at;
  protect_all(PROT_READ | PROT_WRITE);
  if (registers[REG_EFL] & trap_flag) /* the same instruction again: a real crash */
    signal(number, SIG_DFL);
  for (change = plan.changes; change < plan.changes + plan.count; ++change)
    if (info->si_addr == change->object && !(registers[REG_ERR] & write_fault) && ++change->reads == change->read)
      for (at = 0; at < change->size; ++at)
        ((volatile char*)change->object)[at] = (char)(change->value >> 8 * at);
  registers[REG_EFL] |= trap_flag;
}

static void on_step(int number, siginfo_t* info, void* context) {
  (void)number, (void)info;
  ((ucontext_t*)context)->uc_mcontext.gregs[REG_EFL] &= ~trap_flag;
  protect_all(PROT_NONE);
}

void sd_before_read(unsigned read, volatile void* object, unsigned size, unsigned long long value) {
  struct change* change = &plan.changes[plan.count++];
  change->object = (char*)object;
  change->size = size;
  change->read = read;
  change->reads = 0;
  change->value = value;
}

void sd_watch(int on) {
  struct sigaction action;
  if (!on) {
    protect_all(PROT_READ | PROT_WRITE);
    plan.count = 0;
    return;
  }
  memset(&action, 0, sizeof action);
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = on_fault;
  sigaction(SIGSEGV, &action, 0);
  action.sa_sigaction = on_step;
  sigaction(SIGTRAP, &action, 0);
  protect_all(PROT_NONE);
}
#else
void sd_before_read(unsigned read, volatile void* object, unsigned size, unsigned long long value) {
  skip("tests that change a volatile object between reads need Linux on x86-64, and no sanitizer");
}
void sd_watch(int on) {}
#endif
