/* The tables hold a name or a stack's prefix once, and most outputs repeat it at every use, so a
 * few kilobytes of input can ask for terabytes. Each use is free up to a size that real captures
 * stay below. What it has beyond that is its excess, and the sum of those is limited. */
#ifndef REEL_EXCESS_H
#define REEL_EXCESS_H

#include "format/model/tables.h"

/* A zeroed one has counted nothing. */
typedef struct {
    uint64_t frames, bytes;
} reel_excess;

static inline void reel_add_excess(uint64_t *sum, uint64_t size, uint64_t usual) {
    if (REEL_UNLIKELY(size > usual) && *sum <= UINT32_MAX) /* past any limit, it may stop */
        *sum += size - usual;
}

/* One use of a whole stack. `bytes` is 0 where its frames are written as numbers. */
static inline void reel_count_stack(reel_excess *excess, uint64_t depth, uint64_t bytes) {
    reel_add_excess(&excess->frames, depth, REEL_USUAL_DEPTH);
    reel_add_excess(&excess->bytes, bytes, REEL_USUAL_STACK_BYTES);
}

static inline void reel_count_name(reel_excess *excess, uint64_t bytes) {
    reel_add_excess(&excess->bytes, bytes, REEL_USUAL_NAME_BYTES);
}

/* One use of a frame's name and place. */
void reel_count_frame(reel_excess *excess, const reel_tables *tables, uint32_t frame);

reel_status reel_check_excess(const reel_excess *excess, reel_error *error);

/* Counts one use of the names of each frame and thread that a source defines, which bounds all work
 * that is done once for each. Zero it. */
typedef struct {
    reel_excess excess;
    size_t strings, frames, threads; /* how many of each it has seen */
    bool has_long_string;
} reel_name_watch;

/* Call it with every batch's tables. */
reel_status reel_watch_names(reel_name_watch *watch, const reel_tables *tables, reel_error *error);

/* Starts afresh, when the source's ids end. */
static inline void reel_forget_names(reel_name_watch *watch) {
    *watch = (reel_name_watch){0};
}

#endif
