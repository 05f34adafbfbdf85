/* The line with which `perf script` begins a sample. Any field may be missing, as -F decides:
 *
 *     VM:n VCPU:n command pid/tid [cpu] misc date time-of-day time: period event: anything */
#ifndef REEL_PERF_HEADER_H
#define REEL_PERF_HEADER_H

#include <stackreel/format.h>

enum {
    REEL_PERF_PID = 1,
    REEL_PERF_TID = 2,
    REEL_PERF_CPU = 4,
    REEL_PERF_TIME = 8,
    REEL_PERF_PERIOD = 16,
    REEL_PERF_EVENT = 32,
    REEL_PERF_DATE = 64,
    /* These two could also be the end of the command, as in "worker 1" and "drive U". */
    REEL_PERF_SHORT_ID = 128,
    REEL_PERF_LONE_MISC = 256
};

#define REEL_PERF_AT_THE_END INT64_C(-1)

typedef struct {
    unsigned fields; /* REEL_PERF_* */
    reel_string command, event;
    reel_string date; /* with the time of day, in the zone where it was printed */
    reel_string rest; /* what follows the fields */
    uint64_t pid, tid, cpu, period;
    int64_t time_ns; /* REEL_PERF_AT_THE_END where it is no real one */
} reel_perf_header;

/* Any line passes for a bare command, so the caller judges by the fields that were found. Those of
 * the two doubtful fields that are in `absent` stay part of the command. */
reel_perf_header reel_perf_parse_header(reel_string line, unsigned absent);

#endif
