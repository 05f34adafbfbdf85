#include "convert/filter/keep.h"

reel_status reel_keeper_start(reel_keeper *keeper, const reel_info *whole, reel_error *error) {
    keeper->metric = whole->metric;
    return reel_rows_init(&keeper->rows, whole->metric_count, REEL_BATCH_ROWS, error);
}

#define GATHER(to, from)                                                                           \
    for (size_t i = 0; i < count; i++)                                                             \
    (to)[i] = (from)[kept[i]]

static reel_status keep_own_values(reel_keeper *keeper, reel_batch *batch, size_t count,
                                   reel_error *error) {
    const uint16_t *kept = keeper->kept;
    uint32_t metrics = batch->capture_info->metric_count;
    if (!keeper->own.times)
        REEL_TRY(reel_rows_init(&keeper->own, 1, REEL_BATCH_ROWS, error));
    REEL_TRY(reel_rows_widen(&keeper->own, metrics, error));
    for (uint32_t metric = 0; metric < metrics; metric++)
        GATHER(keeper->own.values[metric], batch->capture_values[metric]);
    batch->capture_values = (const int64_t *const *)keeper->own.values;
    return REEL_OK;
}

reel_status reel_keep_rows(reel_keeper *keeper, reel_batch *batch, size_t count, uint32_t needs,
                           reel_error *error) {
    const uint16_t *kept = keeper->kept;
    reel_rows *rows = &keeper->rows;
    rows->count = count;
    GATHER(rows->stacks, batch->stacks);
    if (needs & REEL_COLUMN_THREADS)
        GATHER(rows->threads, batch->threads);
    if (needs & REEL_COLUMN_STATES)
        GATHER(rows->states, batch->states);
    if (needs & REEL_COLUMN_TIMES)
        GATHER(rows->times, batch->times);
    if (needs & REEL_COLUMN_LABELS)
        GATHER(rows->labels, batch->labels);
    for (uint32_t metric = 0; metric < rows->metric_count; metric++)
        GATHER(rows->values[metric], batch->values[metric]);
    reel_batch narrowed = reel_rows_batch(rows, keeper->metric);
    if (batch->capture_values != batch->values) {
        REEL_TRY(keep_own_values(keeper, batch, count, error));
        narrowed.capture_values = batch->capture_values;
    }
    narrowed.capture = batch->capture;
    narrowed.capture_info = batch->capture_info;
    *batch = narrowed;
    return REEL_OK;
}

static void scale_row(const reel_rows *rows, uint32_t metrics, size_t row, int64_t left) {
    double share = (double)left / (double)rows->values[0][row];
    for (uint32_t metric = 1; metric < metrics; metric++)
        rows->values[metric][row] = (int64_t)((double)rows->values[metric][row] * share);
    rows->values[0][row] = left;
}

void reel_keep_part_of_row(reel_keeper *keeper, const reel_batch *batch, size_t row, int64_t left) {
    scale_row(&keeper->rows, keeper->rows.metric_count, row, left);
    if (batch->capture_values != batch->values)
        scale_row(&keeper->own, batch->capture_info->metric_count, row, left);
}

void reel_keeper_free(reel_keeper *keeper) {
    reel_rows_free(&keeper->rows);
    reel_rows_free(&keeper->own);
}
