/* Narrowing a batch to some of its rows. */
#ifndef REEL_KEEP_H
#define REEL_KEEP_H

#include "format/model/rows.h"

/* Zero it, and start it. */
typedef struct {
    reel_rows rows;
    reel_rows own; /* for the capture's own metrics, where those are not the whole's */
    uint32_t metric;
    uint16_t kept[REEL_BATCH_ROWS]; /* the rows to keep, in order */
} reel_keeper;

reel_status reel_keeper_start(reel_keeper *keeper, const reel_info *whole, reel_error *error);
/* Points `*batch` at copies of its first `count` kept rows, in the columns `needs`. */
reel_status reel_keep_rows(reel_keeper *keeper, reel_batch *batch, size_t count, uint32_t needs,
                           reel_error *error);
/* Leaves `left` of the samples of a row that was just kept, and as much of its other values. */
void reel_keep_part_of_row(reel_keeper *keeper, const reel_batch *batch, size_t row, int64_t left);
void reel_keeper_free(reel_keeper *keeper);

#endif
