/* The memory behind a batch, for whoever fills one. */
#ifndef REEL_ROWS_H
#define REEL_ROWS_H

#include "format/base/error.h"
#include "format/base/limits.h"

/* Small enough for all the columns to stay in the processor's cache. */
#define REEL_BATCH_ROWS 4096U
/* Deep new stacks end a batch early, so that the tables are retired in time. */
#define REEL_BATCH_NEW_STACKS 65536U

#define REEL_ALL_COLUMNS                                                                           \
    (REEL_COLUMN_STACKS | REEL_COLUMN_THREADS | REEL_COLUMN_STATES | REEL_COLUMN_TIMES |           \
     REEL_COLUMN_LABELS)

/* A column that is never written stays zero, except the first batch's worth of sample counts,
 * values[0], which start as ones. */
typedef struct {
    size_t count;
    uint32_t *stacks, *threads, *labels;
    uint8_t *states;
    int64_t *times;
    int64_t *values[REEL_MAX_METRICS];
    uint32_t *captures; /* NULL until the rows are widened, and then each row's capture */
    size_t capacity;
    uint32_t metric_count, first_metric_count; /* now, and before any widening */
} reel_rows;

reel_status reel_rows_init(reel_rows *rows, uint32_t metric_count, size_t capacity,
                           reel_error *error);
/* For rows of several captures: adds their column, and zeros up to `metric_count` metrics. */
reel_status reel_rows_widen(reel_rows *rows, uint32_t metric_count, reel_error *error);
void reel_rows_free(reel_rows *rows);

/* A view of the rows, in which `metric` gives the weights. */
reel_batch reel_rows_batch(const reel_rows *rows, uint32_t metric);

#endif
