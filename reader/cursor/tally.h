/* The captures of one pass over a plan: what the plan knew of each, and what the reading adds. */
#ifndef REEL_TALLY_H
#define REEL_TALLY_H

#include "reader/catalog/describe.h"
#include "reader/plan/plan.h"

typedef enum {
    REEL_LOSS_NONE,
    REEL_LOSS_END, /* its input breaks off */
    REEL_LOSS_GAPS /* damage was passed over */
} reel_loss;

typedef struct {
    uint64_t delivered, skipped; /* samples */
    uint64_t fingerprint;        /* of those, if it lacks an id that is needed */
    int64_t latest_ns;           /* among its rows, if `has_times` */
    bool has_times;              /* noted only where its end may be lost */
    bool is_settled;
    bool is_late;   /* the plan lacks it, and it has not been held against the whole */
    bool is_owned;  /* its description is a copy to free */
    reel_loss loss; /* of its source, so perhaps of others of its captures only */
} reel_tally;

/* It must not move. */
typedef struct {
    const reel_plan *plan;
    reel_describer describer;
    reel_chooser chooser;
    reel_metadata whole, scratch;
    reel_captures captures; /* the plan's, and then those that turned up */
    REEL_ARRAY(reel_tally) items;
    reel_info *planned;    /* shallow copies of the plan's, with their shifts */
    size_t entries_before; /* as the part at hand has it */
    reel_ids places;       /* of the part at hand, by the number that its source gives them */
    uint64_t memory;
    bool has_alternatives;
} reel_tallies;

/* Fills zeroed tallies, which must be freed whatever the result. */
reel_status reel_tallies_init(reel_tallies *tallies, const reel_plan *plan, reel_feedback *feedback,
                              reel_error *error);
void reel_tallies_free(reel_tallies *tallies);

/* Turns to a part, which is NULL if the catalog lacks it. */
reel_status reel_tallies_enter(reel_tallies *tallies, const reel_part *part, reel_error *error);
/* Takes in what a source says of the capture with this number, be that known or new. */
reel_status reel_tallies_describe(reel_tallies *tallies, const reel_catalog_input *input,
                                  uint32_t number, const reel_info *info, reel_error *error);
/* Notes a loss in the part at hand. */
void reel_tallies_lose(reel_tallies *tallies, reel_loss loss);

static inline uint32_t reel_place_of(const reel_tallies *tallies, uint64_t number) {
    return number < tallies->places.count ? tallies->places.items[number] : 0;
}

/* NULL unless the capture with this number is described and wanted. */
static inline reel_tally *reel_tally_of(const reel_tallies *tallies, uint64_t number) {
    uint32_t place = reel_place_of(tallies, number);
    return place && place != REEL_UNWANTED ? &tallies->items.items[place - 1] : NULL;
}

/* Once all has been read: gives every capture its count, and the whole its final facts. Adds the
 * samples that were left undecoded to `*skipped`. */
reel_status reel_tallies_finish(reel_tallies *tallies, const reel_demand *demand, uint64_t *skipped,
                                reel_error *error);

#endif
