/* Samples added up by stack, and by whatever else a report tells apart. Memory follows the
 * distinct keys, not the samples. Samples with no frames are left out. */
#ifndef REEL_PROFILE_H
#define REEL_PROFILE_H

#include <stackreel/convert.h>

#include "convert/tree/aggregate.h"
#include "convert/tree/detail.h"
#include "format/model/excess.h"
#include "format/model/metadata.h"

/* Time slots start narrow, and double in width so that there are never too many. Doubling takes
 * them through whole milliseconds. */
#define REEL_FIRST_SLOT_NS 125000U
#define REEL_MOST_SLOTS 256U

/* What becomes of the sums of a metric that is averaged. */
typedef enum {
    REEL_MEAN_WITH_DECIMALS,
    REEL_MEAN_IN_WHOLE_UNITS, /* for a format whose readers take no fractions */
    REEL_MEAN_UNDIVIDED,      /* they get the decimals, and the caller divides its own totals */
    REEL_MEAN_NONE            /* they stay as they are */
} reel_mean_form;

typedef struct {
    uint32_t columns; /* REEL_COLUMN_* to tell apart, beside the stack */
    bool by_capture;  /* tells captures apart too */
    bool by_group;    /* or else the groups that reel_profile_grouped_samples is given */
    reel_detail detail;
    reel_mean_form mean_form;
    /* Optional, instead of `detail`. remap->context is the profile. */
    reel_frame_mapper map_frame;
} reel_profile_shape;

/* What the shape does not tell apart is 0. */
typedef struct {
    uint32_t stack, thread, labels;
    uint16_t slot; /* (time - origin) / slot_ns, or 0 before the origin */
    uint16_t state;
    union {
        uint32_t capture; /* an index into the finished profile's metadata.info.captures */
        uint32_t group;
    };
} reel_profile_key;

/* What is known of the rows of one of the profile's stacks. A key that is past one of the highest
 * values is certainly new, so rows need not enter the hash index until some other key comes. */
typedef struct {
    uint32_t newest_unindexed; /* a row plus one, or 0; `older_unindexed` goes on from it */
    uint32_t slot_end;         /* the highest slot plus one; 0 while the stack has no row */
    uint32_t highest_thread, highest_group;
} reel_stack_rows;

/* A sample finds its row in up to three steps, each rarer and slower than the one before:
 * `last_seen`, then `stack_rows`, then the hash index of `rows`. */
typedef struct {
    reel_ids last_seen; /* by the source's stack: its last row, and what else led to that row */
    REEL_ARRAY(reel_stack_rows) stack_rows; /* by the profile's stack */
    reel_ids older_unindexed;               /* by row: the same stack's row before, plus one */
} reel_row_finder;

typedef struct {
    uint32_t capture, group;
} reel_row_tag;

/* For --aggregate max and last. */
typedef struct {
    reel_aggregate how;
    REEL_SET(reel_row_tag) tags;
    reel_ids row_tags; /* of the batch at hand */
    reel_ids classes;  /* optional, by capture, and set before it is finished: each gets a pick */
    REEL_ARRAY(bool) is_picked; /* by capture, once it is finished; empty if all count */
} reel_picking;

typedef struct {
    reel_profile_shape shape;
    const reel_output_context *context;
    reel_metadata metadata;
    reel_tables tables;              /* only what the rows use */
    REEL_SET(reel_profile_key) rows; /* in the order first seen */
    REEL_ARRAY(int64_t) values;      /* for each row, one of each metric */
    int64_t samples, weight;         /* of all rows, once finished */
    int64_t negative_weight;         /* the sum of those below 0, as in a difference of profiles */
    int64_t weight_factor;           /* by which decimals for a mean have multiplied the weights */
    int64_t frameless_samples;
    int64_t origin_ns, slot_ns; /* where the first time slot begins, and how wide each is */
    int64_t cut_ns;             /* the former, counted from the start */
    uint16_t max_slots;
    uint16_t current_slot; /* of the last sample */
    reel_reducer reducer;
    reel_remap remap;
    reel_name_watch names;
    reel_row_finder finder;
    reel_picking picking;
} reel_profile;

/* Prepares zeroed memory. The profile must be freed whatever the result. */
reel_status reel_profile_init(reel_profile *profile, const reel_profile_shape *shape,
                              const reel_output_context *context, reel_error *error);
void reel_profile_free(reel_profile *profile);

/* A collector whose `self` is the profile, and so any struct that starts with it. */
reel_collector reel_profile_collector(reel_profile *profile);

/* For a collector to call from its callbacks of the same names. */
reel_status reel_profile_begin(reel_profile *profile, const reel_info *info, reel_error *error);
reel_status reel_profile_samples(reel_profile *profile, const reel_tables *tables,
                                 const reel_batch *batch, reel_error *error);
/* `groups` has a number of the caller's choice for each row of the batch. */
reel_status reel_profile_grouped_samples(reel_profile *profile, const reel_tables *tables,
                                         const reel_batch *batch, const uint32_t *groups,
                                         reel_error *error);
reel_status reel_profile_retire(reel_profile *profile, const reel_tables *tables,
                                reel_error *error);
reel_status reel_profile_finish(reel_profile *profile, const reel_info *info, reel_error *error);

static inline int64_t reel_profile_value(const reel_profile *profile, size_t row, uint32_t metric) {
    return profile->values.items[row * profile->metadata.info.metric_count + metric];
}

static inline int64_t reel_profile_weight(const reel_profile *profile, size_t row) {
    return reel_profile_value(profile, row, profile->metadata.info.metric);
}

/* What shares are of: the sum of the samples' magnitudes, as in pprof. */
static inline int64_t reel_profile_magnitude(const reel_profile *profile) {
    return profile->weight - 2 * profile->negative_weight;
}

static inline const reel_metric *reel_profile_metric(const reel_profile *profile) {
    return &profile->metadata.metrics[profile->metadata.info.metric];
}

#endif
