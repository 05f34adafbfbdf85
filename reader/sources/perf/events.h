/* Choosing one perf event, because the periods of several cannot be added up. */
#ifndef REEL_PERF_EVENTS_H
#define REEL_PERF_EVENTS_H

#include "reader/core/source.h"
#include "reader/sources/perf/clock.h"

typedef struct {
    const char *asked; /* by the setting, or NULL */
    reel_perf_clock clock;
    const char *chosen;    /* in the metadata; NULL until its first sample */
    const char *others[8]; /* the first few that were left out */
    size_t other_count;
    uint64_t other_samples;
} reel_perf_events;

/* Whether a sample is of the chosen event. The first that is settles the source's metadata. */
bool reel_perf_choose(reel_perf_events *events, reel_source *source,
                      const reel_perf_header *header);

/* At the end: a warning if samples were left out, or an error if all of them were. */
reel_status reel_perf_report_events(const reel_perf_events *events, const reel_source *source,
                                    reel_error *error);

#endif
