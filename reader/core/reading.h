/* Driving one source. All of this may run on any thread, and calls none of the user's callbacks. */
#ifndef REEL_READING_H
#define REEL_READING_H

#include "format/system/pool.h"
#include "reader/core/backlog.h"
#include "reader/core/source.h"

/* What the collector asked for. Times are on the whole's clock. */
typedef struct {
    uint32_t needs;
    int64_t from_ns, to_ns, origin_ns;
    reel_time_resolution resolution;
    bool adds_up;
} reel_request;

/* A zeroed one has no source. */
typedef struct {
    reel_source *source;
    reel_status status; /* a failure, which counts once the rows before it are delivered */
    reel_error error;
    bool is_open, is_empty; /* the latter if it had ended at once */
    const reel_rows *rows;  /* that wait to be delivered, or NULL */
    size_t next_row;
    size_t kept_table_bytes; /* what the last retirement could not free */
    reel_backlog backlog;    /* it keeps its memory from one source to the next */
} reel_reading;

/* Opens the source, whose kind is set, unless the reading has already failed. */
void reel_reading_open(reel_reading *reading);
/* Tells an open source what is wanted. `shift_ns` is that of its capture. */
void reel_reading_request(reel_reading *reading, const reel_request *request, int64_t shift_ns);
/* Has the source fill its rows once, and leaves those waiting. */
void reel_reading_step(reel_reading *reading);
/* The same for as long as the ids last, within a bound on time and memory. */
void reel_reading_run_ahead(reel_reading *reading, const reel_request *request,
                            const reel_pool *pool);
/* Closes the source, and makes it ready for another. */
void reel_reading_end(reel_reading *reading);

#endif
