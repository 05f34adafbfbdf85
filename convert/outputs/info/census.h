/* What `info` finds by reading an input to its end. */
#ifndef REEL_CENSUS_H
#define REEL_CENSUS_H

#include <stackreel/convert.h>

#include "format/io/buffer.h"
#include "format/model/remap.h"

typedef struct {
    const reel_output_context *context;
    const reel_info *info;
    int64_t totals[REEL_MAX_METRICS];
    int64_t earliest_ns, latest_ns; /* the earliest is the later one if there are no times */
    reel_tables tables;             /* the threads */
    REEL_ARRAY(int64_t) thread_samples;
    reel_ids threads; /* those with samples, busiest first */
} reel_census;

void reel_put_census_json(const reel_census *census, reel_buffer *out);
reel_status reel_put_census_text(const reel_census *census, reel_buffer *out, reel_error *error);

const char *reel_clock_name(uint32_t clock);

#endif
