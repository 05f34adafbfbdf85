/* Running another program for all that it prints. What it prints as errors is dropped. */
#ifndef REEL_PROGRAM_H
#define REEL_PROGRAM_H

#include "format/io/buffer.h"

/* Runs the NULL-terminated `words`, found on the PATH, and appends their output. A program that is
 * missing or fails gives REEL_ERROR_UNSUPPORTED. `max_memory` is as in reel_check_memory. */
reel_status reel_run_program(const char *const *words, reel_buffer *out, uint64_t max_memory,
                             reel_error *error);

#endif
