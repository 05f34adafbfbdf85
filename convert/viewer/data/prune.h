/* Folding small calls together, on request or to keep a page within what a browser can hold. */
#ifndef REEL_VIEWER_PRUNE_H
#define REEL_VIEWER_PRUNE_H

#include "convert/viewer/content.h"

#define REEL_MAX_PAGE_STACKS 2000000U

/* Holds the samples of a pruned page. A zeroed one is ready. */
typedef struct {
    reel_tables tables;
    REEL_SET(reel_profile_key) rows;
    REEL_ARRAY(int64_t) values;
    reel_ids causes;
} reel_pruned;

/* Moves the weight of every call below `min_percent` to a frame "[pruned]" under its caller, so
 * that no total changes. If there is any, the content's samples then point into `pruned`. */
reel_status reel_prune_page(reel_page_content *content, double min_percent, reel_pruned *pruned,
                            reel_error *error);
void reel_pruned_free(reel_pruned *pruned);

#endif
