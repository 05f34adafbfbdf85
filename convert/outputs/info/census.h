/* What `info` finds by reading an input to its end. */
#ifndef REEL_CENSUS_H
#define REEL_CENSUS_H

#include <stackreel/convert.h>

#include "convert/outputs/info/labels.h"
#include "format/model/excess.h"
#include "format/model/remap.h"

/* Zero it and set `context`. It must be freed. */
typedef struct {
    const reel_output_context *context;
    const reel_info *info; /* once finished */
    int64_t totals[REEL_MAX_METRICS];
    int64_t earliest_ns, latest_ns; /* the earliest is the later one if there are no times */
    reel_tables tables;             /* the threads */
    REEL_ARRAY(int64_t) thread_samples;
    reel_ids threads; /* those with samples, busiest first */
    reel_label_counts labels;
    uint32_t metric_count;
    reel_remap remap;
} reel_census;

/* For a collector to call from its callbacks of the same names. */
reel_status reel_census_begin(reel_census *census, const reel_info *info, reel_error *error);
reel_status reel_census_samples(reel_census *census, const reel_tables *tables,
                                const reel_batch *batch, reel_error *error);
reel_status reel_census_retire(reel_census *census, const reel_tables *tables, reel_error *error);
reel_status reel_census_finish(reel_census *census, const reel_info *info, reel_error *error);
void reel_census_free(reel_census *census);

/* The time that the chosen metric stands for; false if that is not known. */
bool reel_census_seconds(const reel_census *census, double *seconds);

/* NULL for an unknown clock. */
const char *reel_clock_name(uint32_t clock);

#endif
