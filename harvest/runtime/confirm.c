/* Runs each candidate case of the original code in a process of its own. After each one's output comes a line with its
 * status. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern int (*const sd_candidates[])(void);

void sd_returned(void) {
  puts("@returned");
  fflush(stdout);
}

int main(void) {
  unsigned number; /* the user's flags may ask for C89 */
  for (number = 0; sd_candidates[number]; ++number) {
    fflush(stdout);
    if (fork() == 0) {
      const struct rlimit seconds = {2, 2};
      setrlimit(RLIMIT_CPU, &seconds);
      const int failures = sd_candidates[number]();
      fflush(stdout);
      _Exit(failures != 0);
    }
    int status = 0;
    wait(&status);
    printf("\n@status %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  }
  return 0;
}
