/* The fast way through a call chain that lies whole in the window. Most of a chain repeats the
 * outer frames of the one before, and those lines are only compared, as one block of bytes.
 * Further in, a stack mostly calls what it called last time, which spares hashing the line. */
#ifndef REEL_PERF_CHAIN_H
#define REEL_PERF_CHAIN_H

#include "reader/sources/perf/frames.h"

typedef struct {
    size_t length;  /* of the chain's text from this line on */
    uint32_t stack; /* of this line and those after it */
} reel_perf_link;

/* A zeroed one is ready. Set last.length to 0 when the window's bytes move or the ids end. */
typedef struct {
    reel_string last; /* the text of the last chain, which is still in memory */
    uint32_t last_command;
    REEL_ARRAY(reel_perf_link) links; /* its lines, outermost first */
} reel_perf_chain;

typedef struct {
    uint32_t stack;
    size_t lines, length; /* to the end of the blank line */
} reel_perf_chain_result;

/* Reads the frame lines that `window` starts with, if a blank line and then a header follow and
 * nothing about them is unusual. Otherwise it returns false, and they must be read one by one. */
bool reel_perf_read_chain(reel_perf_chain *chain, reel_perf_frames *frames, reel_tables *tables,
                          reel_string window, uint32_t command, reel_perf_chain_result *result);

void reel_perf_chain_free(reel_perf_chain *chain);

#endif
