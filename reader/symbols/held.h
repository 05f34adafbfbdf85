/* Batches that wait, in their order, for the names of their frames. */
#ifndef REEL_SYMBOLS_HELD_H
#define REEL_SYMBOLS_HELD_H

#include "format/base/array.h"
#include "format/model/rows.h"

typedef struct reel_held_batch reel_held_batch;

/* A zeroed one is empty. */
typedef struct {
    REEL_ARRAY(reel_held_batch *) batches;
    size_t taken, bytes;
} reel_held;

/* Copies a batch of the cursor's, with the whole's `metric_count`. False when memory runs out. */
bool reel_hold(reel_held *held, const reel_batch *batch, uint32_t metric_count);

static inline size_t reel_count_held(const reel_held *held) {
    return held->batches.count - held->taken;
}

/* The oldest, which stays. Its capture is as `whole` now describes it. */
reel_batch reel_first_held(const reel_held *held, const reel_info *whole);
/* Frees all of them. */
void reel_held_clear(reel_held *held);

#endif
