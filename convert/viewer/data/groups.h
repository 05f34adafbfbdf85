/* Sorting a profile's rows into the groups that a page can pick, and into its time slots. A group
 * is the samples that no facet tells apart. */
#ifndef REEL_VIEWER_GROUPS_H
#define REEL_VIEWER_GROUPS_H

#include "convert/viewer/content.h"

/* Holds the samples of a grouped page. A zeroed one is ready. */
typedef struct {
    reel_facets facets;
    reel_ids origins; /* by group: one of those that it stands for */
    REEL_SET(reel_profile_key) rows;
    REEL_ARRAY(int64_t) values;
} reel_groups;

/* Adds a batch to a page's profile, and notes in which rows a filter has hidden the collector. */
reel_status reel_add_page_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                  reel_error *error);

/* Makes the content's samples from its profile. They point into `groups`. Where many captures or
 * labels would make a page too large, slots are widened and facets left out, with a warning. */
reel_status reel_group_page(reel_page_content *content, reel_groups *groups, reel_error *error);
void reel_groups_free(reel_groups *groups);

#endif
