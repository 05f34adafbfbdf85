/* What a page shows: one profile, or two that are compared. */
#ifndef REEL_VIEWER_CONTENT_H
#define REEL_VIEWER_CONTENT_H

#include "convert/viewer/data/facets.h"

/* In a row's state: its stack was in the garbage collector, and may no longer show it. */
#define REEL_PAGE_STATE_GC 64U

typedef struct {
    const reel_tables *tables;
    const reel_profile_key *rows; /* by stack, group, state and slot */
    size_t row_count;
    /* For each row, one of each metric; or, in a comparison, the weights before and after. */
    const int64_t *values;
    uint32_t values_per_row;
} reel_page_samples;

typedef struct {
    int64_t slot_ns;   /* 0 if there is no timeline */
    int64_t origin_ns; /* where the first slot begins: since the start, or if dated since 1970 */
    bool is_dated;
} reel_page_timeline;

typedef struct {
    const reel_output_context *context;
    const reel_profile *profile;  /* for its metadata and counts */
    const reel_profile *baseline; /* NULL unless comparing */
    reel_string comparison_json;  /* how the two are compared */
    const reel_ids *causes;       /* of their difference: frames, the likeliest first */
    reel_page_samples samples;    /* given for a comparison, and else made from the profile */
    reel_page_timeline timeline;
    const reel_facets *facets; /* NULL in a comparison */
    const reel_ids *group_origins;
    bool with_sources;
    bool opens_on_sources;
    double pruned_percent; /* calls below this share are folded together; 0 if none is */
    bool pruned_to_fit;    /* by the page's size limit, and not on request */
} reel_page_content;

#endif
