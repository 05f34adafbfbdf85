/* Several profiles as one: the metadata that they share, and each one's batches in its terms. */
#ifndef REEL_MERGE_H
#define REEL_MERGE_H

#include "reader/core/source.h"

typedef struct {
    const char *name;
    reel_metadata metadata;
} reel_part;

typedef REEL_ARRAY(reel_part *) reel_parts;

/* Applies the options' interval, and their metric if the profile has it. Says whether it has. */
bool reel_apply_options(reel_info *info, const reel_reader_options *options);

/* Sets `merged` to what one or more parts have in common, or refuses them. */
reel_status reel_merge_metadata(reel_metadata *merged, const reel_parts *parts,
                                const reel_reader_options *options, reel_error *error);

/* Refuses a part that turned up after `merged` was settled, if it would lose or invent anything. */
reel_status reel_check_late_part(const reel_info *merged, const reel_source *part,
                                 reel_error *error);

/* Zeroed, then started for each part in turn. */
typedef struct {
    struct {
        uint32_t metric; /* of the part */
        double factor;
    } sources[REEL_MAX_METRICS];
    const int64_t *columns[REEL_MAX_METRICS];
    REEL_ARRAY(int64_t) scaled;
    reel_tables view; /* the part's tables, but for the threads */
    REEL_ARRAY(reel_thread) threads;
    uint32_t first_origin, next_origin;
} reel_adapter;

reel_status reel_adapter_start(reel_adapter *adapter, const reel_info *merged,
                               const reel_source *part, reel_error *error);
/* Gives the part's current rows and tables as they are in the merged profile. */
reel_status reel_adapt(reel_adapter *adapter, const reel_info *merged, const reel_source *part,
                       const reel_tables **tables, reel_batch *batch, reel_error *error);
void reel_adapter_free(reel_adapter *adapter);

#endif
