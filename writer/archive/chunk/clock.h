/* Writing times. Threads that were sampled together share the ticks of one clock, which lasts for
 * the segment because a recorder may deliver an idle thread's samples a minute late. */
#ifndef REEL_ARCHIVE_WRITE_CLOCK_H
#define REEL_ARCHIVE_WRITE_CLOCK_H

#include "format/base/array.h"
#include "writer/archive/chunk/columns.h"

typedef REEL_ARRAY(int64_t) archive_times;

/* A zeroed one is empty. */
typedef struct {
    archive_times ticks; /* ascending: those of the reader's clock that may be used again */
    archive_times fresh, spare;
} archive_clock;

/* What a chunk says of its times, outside its columns. */
typedef struct {
    int64_t earliest, latest;
    uint64_t kept, unit, base;
} archive_timing;

/* Writes times[order[i]] for each i below `count` > 0. False when memory runs out. */
bool reel_archive_put_times(archive_clock *clock, const int64_t *times, const uint32_t *order,
                            size_t count, reel_buffer *columns, archive_timing *timing);
void reel_archive_clock_free(archive_clock *clock);

#endif
