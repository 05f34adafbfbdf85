/* Opening a plan's units in order, and decoding them ahead on other threads. */
#ifndef REEL_PREFETCH_H
#define REEL_PREFETCH_H

#include "reader/cursor/backlog.h"
#include "reader/plan/units.h"

typedef struct {
    reel_reading reading;
    reel_backlog backlog; /* it keeps its memory from one unit to the next */
} reel_prefetched;

/* Zero it, and set the first two. It must not move. */
typedef struct {
    const reel_plan *plan;
    reel_open_sources *open_sources; /* optional: it takes them, instead of opening those inputs */
    reel_demand demand;
    reel_units units;
    size_t taken;                      /* how many of them */
    REEL_ARRAY(reel_prefetched) slots; /* by unit, modulo their number */
    reel_queue queue;
} reel_prefetch;

reel_status reel_prefetch_start(reel_prefetch *prefetch, const reel_demand *demand,
                                reel_error *error);

/* Takes back the reading that it gave last, and gives that of the next unit: open or failed, and
 * perhaps with rows. It passes over the units of the input `abandoned`. NULL after the last. */
reel_reading *reel_prefetch_take(reel_prefetch *prefetch, size_t abandoned, reel_unit *unit);

/* Tells an open source what is wanted of a part, which is NULL if the catalog lacks it. */
void reel_instruct_source(const reel_prefetch *prefetch, const reel_part *part,
                          reel_reading *reading);

/* Ends the work of other threads, and closes the sources. It may be called again. */
void reel_prefetch_stop(reel_prefetch *prefetch);

#endif
