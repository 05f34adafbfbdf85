/* Turning stacks upside down, within one set of tables. */
#ifndef REEL_REVERSE_H
#define REEL_REVERSE_H

#include "format/model/tables.h"

/* A stack with one more frame at its root. */
typedef struct {
    uint32_t root, stack;
} reel_rooted_stack;

/* A zeroed one is ready. */
typedef struct {
    reel_ids reversed; /* by stack: its reverse, or 0 until that is needed */
    /* For very deep stacks: */
    REEL_SET(reel_rooted_stack) rooted;
    reel_ids rooted_ids; /* the id of each of those, or 0 until it is made */
    reel_ids callers, pending;
} reel_reverser;

/* Replaces `*stack`. Reversed stacks share few prefixes, so the tables can grow far faster than the
 * input's, and are checked against their memory limit. */
reel_status reel_reverse_stack(reel_reverser *reverser, reel_tables *tables, uint32_t *stack,
                               reel_error *error);
/* Forgets every id, when the tables are reset. */
void reel_reverser_forget(reel_reverser *reverser);
void reel_reverser_free(reel_reverser *reverser);

#endif
