/* What a pprof file says beside its samples: their types, the period, times and comments. */
#ifndef REEL_PPROF_METADATA_H
#define REEL_PPROF_METADATA_H

#include "convert/outputs/pprof/message.h"

void reel_pprof_put_metadata(reel_pprof_writer *writer);

/* A count that was never recorded is left out, unless there is nothing else. */
static inline uint32_t reel_pprof_first_metric(const reel_info *info) {
    return info->metrics[0].flags & REEL_METRIC_IMPLIED && info->metric;
}

/* Whether a property stands for one of pprof's own fields. */
bool reel_pprof_has_field_for(const char *key);

/* Since 1970, of what any cut has left; 0 if unknown. */
int64_t reel_pprof_start(const reel_info *info);

#endif
