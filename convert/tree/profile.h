/* Samples added up by stack, and by whatever else a report tells apart. Memory follows the
 * distinct keys, not the samples. Samples with no frames are left out. */
#ifndef REEL_PROFILE_H
#define REEL_PROFILE_H

#include <stackreel/convert.h>

#include "convert/tree/detail.h"
#include "format/model/metadata.h"

typedef struct {
    uint32_t columns; /* REEL_COLUMN_* to tell apart, beside the stack */
    reel_detail detail;
    int64_t origin_ns; /* with REEL_COLUMN_TIMES: where the time slots begin, since the start */
    /* Optional, instead of `detail`. remap->context is the profile. */
    reel_frame_mapper map_frame;
} reel_profile_shape;

/* What the shape does not tell apart is 0. */
typedef struct {
    uint32_t stack, thread, labels;
    uint16_t slot; /* (time - origin) / slot_ns, or 0 before the origin */
    uint16_t state;
} reel_profile_key;

/* A stack's rows enter the index only once a search needs them. */
typedef struct {
    uint32_t unindexed;   /* a list, newest first, in which a link is a row plus one */
    uint32_t slot_count;  /* its latest slot plus one */
    uint32_t last_thread; /* the highest */
} reel_stack_rows;

typedef struct {
    reel_reducer reducer; /* first, so that the profile can be reel_reduce_frame's context */
    reel_profile_shape shape;
    const reel_output_context *context;
    reel_metadata metadata;
    reel_tables tables;              /* only what the rows use */
    REEL_SET(reel_profile_key) rows; /* in the order first seen */
    REEL_ARRAY(int64_t) values;      /* for each row, one of each metric */
    int64_t origin_ns, slot_ns;
    uint16_t max_slots, slot; /* the latter of the last sample */
    int64_t samples, weight;  /* of all rows, once finished */
    int64_t frameless_samples;
    reel_remap remap;
    REEL_ARRAY(reel_stack_rows) stack_rows; /* by stack */
    reel_ids earlier_rows;                  /* by row: the link to the next on its stack's list */
    reel_ids recent;                        /* a few words for each stack of the source */
} reel_profile;

/* Prepares zeroed memory. The profile must be freed whatever the result. */
reel_status reel_profile_init(reel_profile *profile, const reel_profile_shape *shape,
                              const reel_output_context *context, reel_error *error);
void reel_profile_free(reel_profile *profile);

/* Collector callbacks, for which `self` is a profile or a struct that starts with one. */
reel_status reel_profile_begin(void *self, const reel_info *info, reel_error *error);
reel_status reel_profile_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                 reel_error *error);
reel_status reel_profile_retire(void *self, const reel_tables *tables, reel_error *error);
reel_status reel_profile_finish(void *self, const reel_info *info, reel_error *error);

static inline int64_t reel_profile_value(const reel_profile *profile, size_t row, uint32_t metric) {
    return profile->values.items[row * profile->metadata.info.metric_count + metric];
}

static inline int64_t reel_profile_weight(const reel_profile *profile, size_t row) {
    return reel_profile_value(profile, row, profile->metadata.info.metric);
}

static inline const reel_metric *reel_profile_metric(const reel_profile *profile) {
    return &profile->metadata.metrics[profile->metadata.info.metric];
}

#endif
