/* What the target's own code may use on a machine with no operating system. */

extern char __heap_start[]; /* the end of the data */
void sd_prepare(void);
void sd_start(void);
void sd_fault(void);
