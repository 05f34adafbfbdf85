/* Running another program, and reading what it prints. */
#ifndef REEL_SYSTEM_CHILD_H
#define REEL_SYSTEM_CHILD_H

#include <stdbool.h>

typedef struct {
    long pid;   /* 0 once it has been waited for */
    int output; /* a pipe from its standard output */
} reel_child;

/* Runs the NULL-terminated `words`, found on the PATH, with `error_fd` as standard error. Returns
 * 0, or an errno value; stop the child either way. */
int reel_child_start(reel_child *child, const char *const *words, int error_fd);

/* Waits for it, and says whether it ended well. */
bool reel_child_wait(reel_child *child);

/* Closes the pipe, and kills it if it was not waited for. */
void reel_child_stop(reel_child *child);

#endif
