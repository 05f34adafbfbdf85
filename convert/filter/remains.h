/* What the filters leave of the captures: which are left, how long, and with how many samples. */
#ifndef REEL_REMAINS_H
#define REEL_REMAINS_H

#include "convert/filter/select.h"
#include "convert/filter/subset.h"

/* Zero it, and set the first two. */
typedef struct {
    const reel_selector *selector; /* which has been started */
    bool drops_rows;               /* anything does, so the counts of samples change */
    bool lists_late;               /* a capture gets its number only once it proves to be left */
    reel_cutoff cutoff;            /* as it was at the start */
    reel_subset subset;
    REEL_ARRAY(uint64_t) samples; /* that are left, by the reader's index */
    bool has_counted;
    reel_info capture; /* of the batch at hand */
} reel_remains;

/* These give the whole as the collector is to see it, until the next call. */
reel_status reel_remains_begin(reel_remains *remains, const reel_info **whole, reel_error *error);
reel_status reel_remains_finish(reel_remains *remains, const reel_info **whole, reel_error *error);

/* Counts a filtered batch and gives it its capture's new number. It is not `*is_listed`, and must
 * not be passed on, while nothing has been left of that capture. */
reel_status reel_remains_add(reel_remains *remains, reel_batch *batch, uint64_t samples,
                             bool *is_listed, reel_error *error);
void reel_remains_free(reel_remains *remains);

#endif
