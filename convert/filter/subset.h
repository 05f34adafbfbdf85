/* Some of a whole's captures, numbered anew, and the whole that they make. */
#ifndef REEL_SUBSET_H
#define REEL_SUBSET_H

#include "format/model/metadata.h"

/* Changes `copy`, which is that of the old whole's capture with this index. */
typedef void (*reel_adjust_fn)(void *context, uint32_t index, const reel_info *capture,
                               reel_metadata *copy);

/* A zeroed one is empty. */
typedef struct {
    reel_ids places;  /* by old index: the new one plus one, or 0 */
    reel_ids members; /* the old indexes */
    reel_captures captures;
    reel_metadata whole, scratch;
} reel_subset;

static inline uint32_t reel_place_in_subset(const reel_subset *subset, uint32_t index) {
    return index < subset->places.count ? subset->places.items[index] : 0;
}

/* Gives a capture the next place, unless it has one. */
reel_status reel_subset_add(reel_subset *subset, uint32_t index, reel_error *error);

/* Makes subset->whole, with the columns, metrics and clock of `whole`. `adjust` may be NULL. With
 * no members, it keeps the facts that say how the samples were taken. */
reel_status reel_subset_derive(reel_subset *subset, const reel_info *whole, reel_adjust_fn adjust,
                               void *context, reel_error *error);
void reel_subset_free(reel_subset *subset);

#endif
