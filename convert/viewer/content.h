/* What a page shows: one profile, or two that are compared. */
#ifndef REEL_VIEWER_CONTENT_H
#define REEL_VIEWER_CONTENT_H

#include "convert/tree/profile.h"

typedef struct {
    const reel_tables *tables;
    const reel_profile_key *rows;
    size_t row_count;
    /* For each row, one of each metric; or, in a comparison, the weights before and after. */
    const int64_t *values;
    uint32_t values_per_row;
} reel_page_samples;

typedef struct {
    const reel_output_context *context;
    const reel_profile *profile;  /* for its metadata and counts */
    const reel_profile *baseline; /* NULL unless comparing */
    reel_page_samples samples;
    int64_t origin_ns; /* where the first time slot begins, since the start */
    bool with_sources;
    bool opens_on_sources;
    double pruned_percent; /* calls below this share are folded together; 0 if none is */
    bool pruned_to_fit;    /* by the page's size limit, and not on request */
} reel_page_content;

#endif
