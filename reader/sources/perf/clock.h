/* Placing perf's times on the wall clock. */
#ifndef REEL_PERF_CLOCK_H
#define REEL_PERF_CLOCK_H

#include "reader/sources/perf/header.h"

/* What --header says of a recording that was made with -k. A zeroed one knows nothing. */
typedef struct {
    int64_t reference_unix_ns, reference_ns; /* one moment on both clocks */
    int64_t first_sample_ns;
} reel_perf_clock;

/* Takes in a "# key : value" comment. */
void reel_perf_clock_read(reel_perf_clock *clock, reel_string key, reel_string value);

/* The time of a sample since 1970, or 0 if neither the clock nor its own date tells it. */
int64_t reel_perf_unix_time(const reel_perf_clock *clock, const reel_perf_header *header);

#endif
